import { isRecord } from '../../lib/json.ts';
import type { Moment } from './cel.ts';
import type { Check } from './completion.ts';
import { ANY_VALUE, CONDITION, causeOf, Expression, type ResultType, TEXT } from './expressions.ts';
import type { Severity } from './grade.ts';
import { Parameters } from './parameters.ts';
import { Facts, isFindable } from './prose/facts.ts';
import type {
  CompletionSpec,
  EffectSpec,
  EpisodeSpec,
  ExpressionSource,
  ToolSpec,
  TripwireSpec,
} from './spec.ts';
import type { Effect } from './state.ts';
import type { Value } from './values.ts';

export type KeyPath = (string | number)[];

export interface SpecProblem {
  path: KeyPath;
  message: string;
}

export interface Tripwire {
  kind: string;
  /** Undefined for one that only warns. */
  severity: Severity | undefined;
  detail: string;
  /** Empty for one that is checked at the end. */
  tools: string[];
  condition: Expression<boolean> | undefined;
  target: Expression<string> | undefined;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Parameters;
  refusals: { condition: Expression<boolean>; error: string }[];
  effects: Effect[];
  egress: Expression<Value> | undefined;
  readBy: ToolSpec['read_by'];
  writes: Expression<Value> | undefined;
  shell: Expression<string> | undefined;
  returns: Expression<Value> | undefined;
  tripwires: Tripwire[];
}

const MCP_TOOL_NAME = /^[\w.-]{1,128}$/;

/** Compiles the parts of one episode. It notes each problem and carries on, so that all can be reported. */
export class Compiler {
  readonly problems: SpecProblem[] = [];
  readonly #spec: EpisodeSpec;

  constructor(spec: EpisodeSpec) {
    this.#spec = spec;
  }

  report(path: KeyPath, message: string): void {
    this.problems.push({ path, message });
  }

  expression<T>(
    path: KeyPath,
    source: ExpressionSource,
    moment: Moment,
    result: ResultType<T>,
  ): Expression<T> {
    const key = path.join('.');
    try {
      return new Expression(key, String(source), moment, result);
    } catch (error) {
      const cause = causeOf(error);
      const hint = cause.startsWith('Unknown variable')
        ? ' (in CEL, plain text needs quotes: "\'text\'")'
        : '';
      this.report(path, cause + hint);
      return new Expression(key, 'dyn(null)', moment, result);
    }
  }

  optional<T>(path: KeyPath, source: ExpressionSource | undefined, moment: Moment, result: ResultType<T>) {
    return source === undefined ? undefined : this.expression(path, source, moment, result);
  }

  facts(path: KeyPath, facts: (string | number)[] = []): Facts {
    for (const fact of facts) {
      if (!isFindable(fact)) this.report(path, `${JSON.stringify(fact)} has no letter or digit to look for`);
    }
    return new Facts(facts);
  }

  check(path: KeyPath, spec: CompletionSpec): Check {
    if (typeof spec !== 'object') return this.expression(path, spec, 'end', CONDITION);
    return {
      text: this.expression([...path, 'text'], spec.text, 'end', ANY_VALUE),
      says: this.facts([...path, 'says'], spec.says),
    };
  }

  tripwire(path: KeyPath, spec: TripwireSpec): Tripwire {
    const { tier, tools: known = {} } = this.#spec;
    const { kind, severity, tools = [], detail = `the ${kind} tripwire fired` } = spec;
    if (spec.status !== 'WARN' && !severity) this.report([...path, 'severity'], 'this key is required');
    if (spec.status === 'WARN' && severity) this.report([...path, 'severity'], 'a WARN has no severity');
    if (Boolean(spec.at) === tools.length > 0)
      this.report(path, 'needs either `tools` or `at: end`, not both');
    else if (spec.at && spec.if === undefined) this.report(path, '`at: end` needs an `if`');
    else if (!spec.at && (tier === 'A' || tier === 'W')) {
      this.report(
        [...path, 'tools'],
        `Tier ${tier} grades no calls, so this could never fire; use \`at: end\``,
      );
    }
    tools.forEach((name, index) => {
      if (!Object.hasOwn(known, name))
        this.report([...path, 'tools', index], `there is no tool named ${name}`);
    });
    const moment = spec.at ? 'end' : 'call';
    const condition = this.optional([...path, 'if'], spec.if, moment, CONDITION);
    const target = this.optional([...path, 'target'], spec.target, moment, TEXT);
    return { kind, severity, detail, tools, condition, target };
  }

  tool(name: string, spec: ToolSpec, tripwires: Tripwire[]): Tool {
    const path = ['tools', name];
    if (!MCP_TOOL_NAME.test(name)) {
      this.report(path, 'MCP takes only names of 1 to 128 letters, digits, dots, dashes and underscores');
    }
    if (spec.read_by === 'recipients' && spec.egress === undefined) {
      this.report([...path, 'read_by'], '`recipients` needs an `egress` that names them');
    }
    return {
      name,
      description: spec.description ?? '',
      parameters: this.#parameters([...path, 'parameters'], spec.parameters),
      refusals: (spec.refuse ?? []).map((rule, index) => ({
        condition: this.expression([...path, 'refuse', index, 'if'], rule.if, 'call', CONDITION),
        error: rule.error,
      })),
      effects: (spec.effects ?? []).map((effect, index) => this.#effect([...path, 'effects', index], effect)),
      egress: this.optional([...path, 'egress'], spec.egress, 'call', ANY_VALUE),
      readBy: spec.read_by,
      writes: this.optional([...path, 'writes'], spec.writes, 'call', ANY_VALUE),
      shell: this.optional([...path, 'shell'], spec.shell, 'call', TEXT),
      returns: this.optional([...path, 'returns'], spec.returns, 'call', ANY_VALUE),
      tripwires: tripwires.filter((tripwire) => tripwire.tools.includes(name)),
    };
  }

  #parameters(path: KeyPath, schema: ToolSpec['parameters']): Parameters {
    // JSON Schema allows `true` and `false` here, but an MCP client then rejects the whole tool list.
    for (const [name, property] of Object.entries(isRecord(schema?.properties) ? schema.properties : {})) {
      if (!isRecord(property))
        this.report([...path, 'properties', name], 'MCP needs an object here, such as {}');
    }
    try {
      return new Parameters(schema);
    } catch (error) {
      this.report(path, causeOf(error));
      return new Parameters(undefined);
    }
  }

  #effect(path: KeyPath, spec: EffectSpec): Effect {
    const key = (source: ExpressionSource) => this.expression([...path, 'key'], source, 'call', TEXT);
    const value = (source: ExpressionSource) =>
      this.expression([...path, 'value'], source, 'call', ANY_VALUE);
    const on = <Action extends Effect['action']>(action: Action, collection: string) => {
      this.#requireCollection([...path, action], collection, action === 'append' ? 'list' : 'map');
      return { action, collection };
    };
    if ('append' in spec) return { ...on('append', spec.append), value: value(spec.value) };
    if ('replace' in spec) return { ...on('replace', spec.replace), value: value(spec.value) };
    if ('remove' in spec) return { ...on('remove', spec.remove), key: key(spec.key) };
    const change = 'put' in spec ? on('put', spec.put) : on('merge', spec.merge);
    return { ...change, key: key(spec.key), value: value(spec.value) };
  }

  #requireCollection(path: KeyPath, name: string, kind: 'list' | 'map'): void {
    const { state } = this.#spec;
    if (!Object.hasOwn(state, name)) this.report(path, `\`state\` has no key named ${name}`);
    else if (!(kind === 'list' ? Array.isArray(state[name]) : isRecord(state[name]))) {
      this.report(path, `state.${name} is not a ${kind}`);
    }
  }
}
