import { Environment } from '@marcbachmann/cel-js';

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

interface Evaluator {
  debugType: unknown;
  debugTypeDeep: unknown;
}

/**
 * The library types a list or a map by its first element, all the way down, and keeps each such type for good.
 * Arguments of ever new shapes would fill the heap. It has no option for this, so its evaluator, which it
 * hands to functions as `this`, is set to look no deeper.
 */
function typeCollectionsAsDynamic(environment: Environment): Environment {
  environment.registerFunction('_configure(): bool', function (this: Evaluator) {
    this.debugTypeDeep = this.debugType;
    return true;
  });
  environment.evaluate('_configure()');
  return environment;
}

function createEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
    .registerVariable('state', 'map')
    .registerVariable('calls', 'list')
    .registerVariable('replies', 'list<string>')
    .registerFunction('sum(list): dyn', sum);
  // Every JSON number is a CEL double, and `2` is a CEL int: without these, `args.amount * 2` would fail.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (left: number | bigint, right: number | bigint) => apply(Number(left), Number(right));
    environment.registerOperator(`double ${operator} int: double`, mixed);
    environment.registerOperator(`int ${operator} double: double`, mixed);
  }
  return typeCollectionsAsDynamic(environment);
}

export const environments: Record<Moment, Environment> = {
  end: createEnvironment(),
  call: createEnvironment().registerVariable('tool', 'string').registerVariable('args', 'map'),
};
