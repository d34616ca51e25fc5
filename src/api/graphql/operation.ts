import {
  type DocumentNode,
  type ExecutionResult,
  execute,
  getOperationAST,
  locatedError,
  type OperationDefinitionNode,
  subscribe,
  visit,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import type { JitMode } from '../services.ts';
import type { Session } from './context.ts';
import type { OperationRun } from './plugins.ts';
import { OPERATION_PLUGINS } from './plugins.ts';
import { type Cost, costOf, countSelections } from './query-limits.ts';
import { schema } from './schema.ts';

type Variables = Record<string, unknown>;

/** Compiling takes as long as some tens of executions, so a one-off query is not compiled. */
const RUNS_BEFORE_COMPILING = { always: 0, auto: 3, off: Infinity };

const KEPT_BYTES = 32 * 1024 * 1024;
/** A larger operation always takes the standard executor. */
const MOST_COMPILED_BYTES = 2 * 1024 * 1024;

/**
 * Upper estimates of the memory that an operation holds. A short text can expand to many selections, and the
 * compiled code of each repeats the names and literals above it.
 */
function footprintOf(query: string, document: DocumentNode) {
  const selections = countSelections(document);
  return { parsed: 200 * query.length + 500 * selections, compiled: selections * (4096 + query.length) };
}

const finished = (run: OperationRun, result: ExecutionResult) =>
  OPERATION_PLUGINS.reduce((soFar, { after }) => after?.(run, soFar) ?? soFar, result);

function refusalOf(run: OperationRun): ExecutionResult | null {
  try {
    for (const { before } of OPERATION_PLUGINS) before?.(run);
    return null;
  } catch (error) {
    return finished(run, { errors: [locatedError(error, undefined)] });
  }
}

/** Compiled code assigns to plain objects, where this name would be lost. */
function namesProto(document: DocumentNode): boolean {
  let found = false;
  visit(document, {
    Name({ value }) {
      found ||= value === '__proto__';
    },
  });
  return found;
}

/** An operation that has been parsed and validated. */
export class Operation {
  readonly kind: OperationDefinitionNode['operation'];
  private readonly name: string | undefined;
  private readonly cost: Cost;
  private readonly defaulted: string[];
  private compiled: CompiledQuery | undefined;

  constructor(
    private readonly document: DocumentNode,
    definition: OperationDefinitionNode,
    private runsBeforeCompiling: number,
  ) {
    this.kind = definition.operation;
    this.name = definition.name?.value;
    this.cost = costOf(schema, document, definition);
    this.defaulted = (definition.variableDefinitions ?? [])
      .filter(({ defaultValue }) => defaultValue)
      .map(({ variable }) => variable.name.value);
  }

  /** A result with no `data` was refused before any resolver ran. */
  async execute(session: Session, variables: Variables): Promise<ExecutionResult> {
    const run = { session, cost: this.cost(variables) };
    const refusal = refusalOf(run);
    if (refusal) return refusal;
    // A mutation's cost is time spent waiting, which must not keep other tenants' reads out.
    const readCost = this.kind === 'query' ? run.cost : 0;
    return finished(
      run,
      await session.gateway.withCost(session.request, readCost, () => this.run(session, variables)),
    );
  }

  private async run(session: Session, variables: Variables): Promise<ExecutionResult> {
    if (this.runsBeforeCompiling-- === 0 && !namesProto(this.document)) {
      const compiled = compileQuery(schema, this.document, this.name);
      if (isCompiledQuery(compiled)) this.compiled = compiled;
    }
    // Compiled code misses that a null in place of a default can break a non-null argument.
    const compiled = this.defaulted.some((name) => variables[name] === null) ? undefined : this.compiled;
    const result = await compiled?.query(undefined, { session }, variables);
    // The standard executor words the errors about variables, so that they read the same either way.
    return result?.data === undefined ? execute(this.argsFor(session, variables)) : result;
  }

  async subscribe(
    session: Session,
    variables: Variables,
  ): Promise<ExecutionResult | AsyncGenerator<ExecutionResult>> {
    const run = { session, cost: this.cost(variables) };
    const refusal = refusalOf(run);
    if (refusal) return refusal;
    const events = await subscribe(this.argsFor(session, variables));
    if (!(Symbol.asyncIterator in events)) return finished(run, events);
    return (async function* () {
      for await (const event of events) yield finished(run, event);
    })();
  }

  private argsFor(session: Session, variableValues: Variables) {
    return {
      schema,
      document: this.document,
      operationName: this.name,
      contextValue: { session },
      variableValues,
    };
  }
}

/** The operations that Yoga has accepted, by their text. */
export class Operations {
  private readonly known = new LRUCache<string, Operation>({ maxSize: KEPT_BYTES });

  constructor(private readonly jit: JitMode) {}

  find(query: string, operationName: string | null | undefined): Operation | undefined {
    return this.known.get(keyOf(query, operationName));
  }

  accept(query: string, operationName: string | null | undefined, document: DocumentNode): Operation {
    const known = this.find(query, operationName);
    if (known) return known;
    const definition = getOperationAST(document, operationName) as OperationDefinitionNode;
    const { parsed, compiled } = footprintOf(query, document);
    const compiles = compiled <= MOST_COMPILED_BYTES;
    const operation = new Operation(document, definition, RUNS_BEFORE_COMPILING[compiles ? this.jit : 'off']);
    this.known.set(keyOf(query, operationName), operation, { size: parsed + (compiles ? compiled : 0) });
    return operation;
  }
}

const keyOf = (query: string, operationName: string | null | undefined) =>
  operationName == null ? `-${query}` : `${operationName.length} ${operationName}${query}`;
