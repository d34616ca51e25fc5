import {
  type DocumentNode,
  type ExecutableDefinitionNode,
  type FieldNode,
  type FloatValueNode,
  type FragmentDefinitionNode,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  type IntValueNode,
  isExecutableDefinitionNode,
  isObjectType,
  Kind,
  Lexer,
  type OperationDefinitionNode,
  parse,
  type SelectionSetNode,
  Source,
  TokenKind,
  type ValueNode,
  visit,
} from 'graphql';
import { ApiError } from '../../lib/errors.ts';
import { losesDigits } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';

/** A unit of cost stands for about 100 bytes of reply, and a verdict's evidence can fill 4 KB. */
const ROW_COST = 50;
const ALIAS_COST = 16;
const MUTATION_COST = 4000;

type Variables = Record<string, unknown>;
export type Cost = (variables: Variables) => number;

const tooComplex = (message: string) => new ApiError('query_too_complex', message);

const fragmentsOf = ({ definitions }: DocumentNode) =>
  new Map(
    definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node] as const] : [],
    ),
  );

/** The parser recurses, so nesting is counted on the tokens first. */
function checkNesting(source: Source): void {
  const lexer = new Lexer(source);
  let depth = 0;
  for (let { kind } = lexer.advance(); kind !== TokenKind.EOF; { kind } = lexer.advance()) {
    if (kind === TokenKind.BRACE_L || kind === TokenKind.BRACKET_L) depth += 1;
    if (kind === TokenKind.BRACE_R || kind === TokenKind.BRACKET_R) depth -= 1;
    if (depth > LIMITS.jsonDepth)
      throw tooComplex(`The query's text is nested past a depth of ${LIMITS.jsonDepth}.`);
  }
}

/** Counts with fragments expanded, and refuses at the first limit, so it is cheap whatever the document. */
export function countSelections(document: DocumentNode): number {
  const fragments = fragmentsOf(document);
  const reached = new Set<ExecutableDefinitionNode>();
  const open = new Set<FragmentDefinitionNode>();
  let selections = 0;
  let aliases = 0;

  function walk({ selections: nodes }: SelectionSetNode, depth: number) {
    if (depth > LIMITS.queryDepth) throw tooComplex(`The query's depth is over ${LIMITS.queryDepth}.`);
    for (const node of nodes) {
      if (++selections > LIMITS.querySelections) {
        throw tooComplex(
          `The query has more than ${LIMITS.querySelections} selections, with fragments expanded.`,
        );
      }
      if (node.kind === Kind.FIELD && node.alias && ++aliases > LIMITS.queryAliases) {
        throw tooComplex(`The query has more than ${LIMITS.queryAliases} aliases, with fragments expanded.`);
      }
      if (node.kind !== Kind.FRAGMENT_SPREAD) {
        if (node.selectionSet) walk(node.selectionSet, depth + Number(node.kind === Kind.FIELD));
        continue;
      }
      // Validation reports an unknown fragment, or a cycle.
      const fragment = fragments.get(node.name.value);
      if (!fragment || open.has(fragment)) continue;
      reached.add(fragment);
      open.add(fragment);
      walk(fragment.selectionSet, depth);
      open.delete(fragment);
    }
  }

  const definitions = document.definitions.filter(isExecutableDefinitionNode);
  for (const node of definitions) if (node.kind === Kind.OPERATION_DEFINITION) walk(node.selectionSet, 1);
  for (const node of definitions)
    if (node.kind === Kind.FRAGMENT_DEFINITION && !reached.has(node)) walk(node.selectionSet, 1);
  return selections;
}

/** As in a JSON body, a number too long for a double is read as a string. */
const keepDigits = (node: IntValueNode | FloatValueNode) =>
  losesDigits(node.value) ? { ...node, kind: Kind.STRING } : undefined;

/** Parses a query, refusing any that would be slow to parse or to validate. */
export function parseWithinLimits(text: string): DocumentNode {
  if (Buffer.byteLength(text) > LIMITS.queryBytes) {
    throw tooComplex(`The query's text is over ${LIMITS.queryBytes} bytes. Send large values as variables.`);
  }
  const source = new Source(text);
  checkNesting(source);
  const document = parse(source);
  countSelections(document);
  return visit(document, { IntValue: keepDigits, FloatValue: keepDigits });
}

/** A page size outside the limits is refused by its resolver, which then loads nothing. */
const boundedSize = (size: unknown) =>
  typeof size === 'number' ? Math.min(Math.max(size, 1), LIMITS.pageSize) : LIMITS.defaultPageSize;

const literalSize = (value: ValueNode | undefined) =>
  value?.kind === Kind.INT ? Number(value.value) : undefined;

/** An upper estimate of a valid operation's work, as a function of its variables. */
export function costOf(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): Cost {
  const fragments = fragmentsOf(document);

  function pageSizeOf(node: FieldNode): Cost {
    const first = node.arguments?.find((argument) => argument.name.value === 'first')?.value;
    if (first?.kind !== Kind.VARIABLE) return () => boundedSize(literalSize(first));
    const name = first.name.value;
    const declared = operation.variableDefinitions?.find(({ variable }) => variable.name.value === name);
    // A null that is sent replaces the default, and the page then has the usual size.
    return (variables) =>
      boundedSize(Object.hasOwn(variables, name) ? variables[name] : literalSize(declared?.defaultValue));
  }

  function ofField(parent: GraphQLNamedType | undefined, node: FieldNode): Cost {
    const field = isObjectType(parent) ? parent.getFields()[node.name.value] : undefined;
    const usual = parent === schema.getMutationType() ? MUTATION_COST : 1;
    const { cost: own = usual, listSize = 1 } = (field?.extensions ?? {}) as {
      cost?: number;
      listSize?: number;
    };
    // An alias repeats what has been loaded, under a name of any length.
    const cost =
      own +
      (node.alias
        ? (node.selectionSet ? ROW_COST : ALIAS_COST) + Math.floor(node.alias.value.length / 8)
        : 0);
    if (!node.selectionSet) return () => cost;
    const children = ofSelections(field && getNamedType(field.type), node.selectionSet);
    if (node.name.value === '__schema') return (variables) => 1000 * children(variables);
    if (node.name.value === '__type') return (variables) => 200 * children(variables);
    if (!field?.args.some(({ name }) => name === 'first'))
      return (variables) => cost + listSize * children(variables);
    const pageSize = pageSizeOf(node);
    return (variables) => cost + pageSize(variables) * (ROW_COST + children(variables));
  }

  // The schema has no interfaces or unions, so a fragment's type is always its parent's.
  function ofSelections(parent: GraphQLNamedType | undefined, { selections }: SelectionSetNode): Cost {
    const parts = selections.map((node) => {
      if (node.kind === Kind.FIELD) return ofField(parent, node);
      const fragment =
        node.kind === Kind.INLINE_FRAGMENT
          ? node
          : (fragments.get(node.name.value) as FragmentDefinitionNode);
      return ofSelections(parent, fragment.selectionSet);
    });
    return (variables) => parts.reduce((sum, part) => sum + part(variables), 0);
  }

  return ofSelections(schema.getRootType(operation.operation) ?? undefined, operation.selectionSet);
}

export function checkCost(total: number): void {
  if (total <= LIMITS.queryCost) return;
  throw tooComplex(
    `The query's cost is ${total}, and the limit is ${LIMITS.queryCost}. Ask for smaller pages or fewer fields.`,
  );
}
