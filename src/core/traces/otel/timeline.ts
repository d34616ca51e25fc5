import type { Signal } from './otlp.ts';
import { type GenAiSpan, readSpan } from './spans.ts';

const MODEL_OPERATIONS = new Set<unknown>(['chat', 'generate_content', 'text_completion']);

/** The end of a span that has none. */
const NEVER = 10n ** 20n;

/** A GenAI span, linked to the nearest GenAI span above it. */
export interface Node {
  span: GenAiSpan;
  parent?: Node | undefined;
  /** Whether its output can repeat what the spans below it tell. */
  sumsUp: boolean;
}

interface Step {
  action: 'open' | 'execute' | 'close';
  node: Node;
  time: bigint;
  /** Orders the steps of one instant. */
  rank: number;
}

/** Puts what the spans tell in the order it happened. Exporters write spans as they end, or in any order. */
export function timeline(signals: Signal[]): Step[] {
  const nodes = linkSpans(signals);
  const steps: Step[] = [];
  for (const node of nodes) {
    const { start, end, execution } = node.span;
    if (node.sumsUp) {
      steps.push({ action: 'open', node, time: start, rank: 0 });
      steps.push({ action: 'close', node, time: end >= start && end > 0n ? end : NEVER, rank: 3 });
    } else {
      steps.push(
        { action: 'open', node, time: start, rank: 1 },
        { action: 'close', node, time: start, rank: 1 },
      );
    }
    if (execution) steps.push({ action: 'execute', node, time: start, rank: 2 });
  }
  return steps.sort((a, b) => Number(a.time - b.time) || a.rank - b.rank);
}

function linkSpans(signals: Signal[]): Node[] {
  const parentIds = new Map(signals.map(({ id, parentId }) => [id, parentId]));
  const nearest = new Map<string, Node | undefined>();
  const nodes: Node[] = [];
  for (const signal of signals) {
    const span = readSpan(signal);
    if (!span) continue;
    const node = { span, sumsUp: false };
    nodes.push(node);
    nearest.set(span.id, node);
  }
  for (const node of nodes) {
    const passed: string[] = [];
    let id = node.span.parentId;
    // Each span passed is remembered, which keeps the walks linear and ends a cycle.
    while (!nearest.has(id)) {
      nearest.set(id, undefined);
      passed.push(id);
      id = parentIds.get(id) ?? id;
    }
    node.parent = nearest.get(id);
    for (const between of passed) nearest.set(between, node.parent);
    if (node.parent) node.parent.sumsUp ||= node.span.outputs.length > 0 || !isModelCall(node.parent.span);
  }
  return nodes;
}

/** A streaming model's span can enclose the tools that it asks for, and still comes before them. */
function isModelCall({ attributes }: Signal): boolean {
  const operation = attributes.get('gen_ai.operation.name');
  return operation === undefined ? attributes.has('gen_ai.request.model') : MODEL_OPERATIONS.has(operation);
}
