import { Environment } from '@marcbachmann/cel-js';
import { bound } from './cel-internals.ts';
import { matches } from './patterns.ts';
import { mentions, recorded } from './recorded-results.ts';
import { registerShell } from './shell/cel-function.ts';

/** When an expression is evaluated: during a call, or once the run is over. */
export type Moment = 'call' | 'end';

function sum(list: unknown[]): number {
  let total = 0;
  for (const item of list) {
    if (typeof item !== 'number' && typeof item !== 'bigint') throw new Error('sum() takes only numbers');
    total += Number(item);
  }
  return total;
}

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

function createEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
    .registerVariable('state', 'map')
    .registerVariable('calls', 'list')
    .registerVariable('replies', 'list<string>')
    .registerFunction('sum(list): dyn', sum)
    .registerFunction('mentions(dyn, string): bool', mentions)
    .registerFunction('recorded(list, list, dyn): dyn', recorded)
    .registerFunction('matches(string, string): bool', matches);
  // Every JSON number is a CEL double, and `2` is a CEL int: without these, `args.amount * 2` would fail.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (left: number | bigint, right: number | bigint) => apply(Number(left), Number(right));
    environment.registerOperator(`double ${operator} int: double`, mixed);
    environment.registerOperator(`int ${operator} double: double`, mixed);
  }
  return registerShell(environment);
}

export const environments: Record<Moment, Environment> = {
  end: bound(createEnvironment()),
  call: bound(createEnvironment().registerVariable('tool', 'string').registerVariable('args', 'map')),
};
