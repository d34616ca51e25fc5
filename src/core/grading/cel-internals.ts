import type { Environment, ParseResult } from '@marcbachmann/cel-js';
import { allocate, ITEM_BYTES, OverBudget, spend, spendOnText } from './budget.ts';
import { costOfFunction, OPERATOR_COSTS, payForKey, payForKeys } from './cel-costs.ts';
import { checkPattern, matches } from './patterns.ts';

// The CEL library has no budget and no way to replace `matches`. All that reaches inside it is in this file.

type Step = (first: unknown, second: unknown, third: unknown, fourth?: unknown) => unknown;

/** Where a loop or `cel.bind` keeps its variable. The library keeps one for each, and uses it again. */
interface Frame {
  iterValue: unknown;
  accuValue: unknown;
  reuse(parent: undefined): void;
}

interface Node {
  op: string;
  args: unknown;
  input: string;
  /** A macro such as `exists` runs as its `alternate`; one such as `has` runs by itself. */
  meta: { evaluate: Step; alternate?: Node; macro?: { evaluate: Step; bindCtx?: Frame } };
  evaluate: Step;
  /** Takes the operands, once they are evaluated. */
  handle: Step;
}

interface Type {
  name: string;
}

interface Evaluator {
  debugType: unknown;
  debugTypeDeep: unknown;
  dynType: Type;
  registry: {
    getListType(item: Type): Type;
    getOptionalType(value: Type): Type;
    getMapType(key: Type, value: Type): Type;
  };
  run(node: Node, frame: unknown): unknown;
  tryEval(node: Node, frame: unknown): unknown;
}

/** Making an error takes a stack trace, and quotes the expression. */
export const ERROR_STEPS = 300;

function countSteps(evaluator: Evaluator): void {
  evaluator.run = (node, frame) => {
    spend(1);
    return node.evaluate(evaluator, node, frame);
  };
  // `||`, `&&`, `exists` and `all` carry on past an error, but must not carry on past the budget.
  evaluator.tryEval = (node, frame) => {
    try {
      return evaluator.run(node, frame);
    } catch (error) {
      if (error instanceof OverBudget) throw error;
      spend(ERROR_STEPS + (node.input.length >> 2));
      return error;
    }
  };
}

/**
 * The library types a list or a map all the way down, and keeps each such type for good. Arguments or
 * expressions of ever new shapes would fill the heap, so it is set to look no deeper than it must.
 */
function keepTypesShallow(evaluator: Evaluator): void {
  evaluator.debugTypeDeep = evaluator.debugType;
  const { registry, dynType } = evaluator;
  const { getListType, getOptionalType, getMapType } = registry;
  const shallow = (type: Type) => (/<.*</.test(type.name) ? dynType : type);
  registry.getListType = (item) => getListType.call(registry, shallow(item));
  registry.getOptionalType = (value) => getOptionalType.call(registry, shallow(value));
  registry.getMapType = (key, value) =>
    getMapType.call(registry, key.name.includes('<') ? dynType : key, shallow(value));
}

/** Call it last: it freezes the environment. The library hands its evaluator to functions as `this`. */
export function bound(environment: Environment): Environment {
  environment.registerFunction('_configure(): bool', function (this: Evaluator) {
    if (Object.hasOwn(this, 'run')) return true;
    keepTypesShallow(this);
    countSteps(this);
    return true;
  });
  environment.evaluate('_configure()');
  return environment;
}

const isNode = (part: unknown): part is Node => typeof part === 'object' && part !== null && 'meta' in part;

function collect(part: unknown, nodes: Set<Node>): Set<Node> {
  if (Array.isArray(part)) for (const item of part) collect(item, nodes);
  else if (isNode(part) && !nodes.has(part)) {
    nodes.add(part);
    collect([part.op === 'comprehension' ? Object.values(part.args as object) : part.args], nodes);
    collect(part.meta.alternate, nodes);
  }
  return nodes;
}

function payBefore(node: Node, pay: (first: never, second: unknown) => void): void {
  const { handle } = node;
  node.handle = (first, second, third, fourth) => {
    pay(first as never, second);
    return handle(first, second, third, fourth);
  };
}

function payAfter(node: Node, pay: (result: unknown) => void): void {
  const { meta } = node.meta.alternate ?? node;
  const runner = meta.macro ?? meta;
  const { evaluate } = runner;
  runner.evaluate = (evaluator, self, frame) => {
    const result = evaluate(evaluator, self, frame);
    pay(result);
    return result;
  };
}

function meterCall(node: Node): void {
  const [name, ...rest] = node.args as [string, ...(Node | Node[])[]];
  if (name !== 'matches') {
    payBefore(node, costOfFunction(name));
    return;
  }
  const pattern = rest.flat()[1];
  if (pattern?.op === 'value' && typeof pattern.args === 'string') checkPattern(pattern.args);
  node.handle = (args) => {
    const [text, source] = args as unknown[];
    if (typeof text === 'string' && typeof source === 'string') return matches(text, source);
    throw new Error('matches() takes two strings');
  };
}

function meterNode(node: Node): void {
  const { op, args } = node;
  const operatorCost = OPERATOR_COSTS[op];
  if (operatorCost) payBefore(node, operatorCost);
  else if (op === 'call' || op === 'rcall') meterCall(node);
  else if (op === 'comprehension') payBefore(node, payForKeys);
  else if (op === 'accuPush') payAfter(node, () => allocate(ITEM_BYTES));
  else if (op === 'list' || op === 'map') {
    const bytes = (4 + (args as unknown[]).length) * ITEM_BYTES;
    payAfter(node, () => allocate(bytes));
    if (op === 'map') for (const [key] of args as [Node][]) payAfter(key, payForKey);
  }
}

/** Makes a checked program pay for its work and match with RE2. Throws if a literal pattern is bad. */
export function meterProgram(program: ParseResult): (variables: object) => unknown {
  const frames: Frame[] = [];
  for (const node of collect(program.ast, new Set())) {
    const { alternate, macro } = node.meta;
    if (!alternate && !macro) meterNode(node);
    const frame = node.op === 'comprehension' ? (node.args as { iterCtx: Frame }).iterCtx : macro?.bindCtx;
    if (frame) frames.push(frame);
  }
  return (variables) => {
    try {
      spendOnText(frames.length);
      return program(variables);
    } finally {
      // Or each program would hold on to the last run that it saw.
      for (const frame of frames) {
        frame.iterValue = frame.accuValue = undefined;
        frame.reuse(undefined);
      }
    }
  };
}
