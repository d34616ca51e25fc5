import type { AgentSpan, Placed } from './span.ts';

/** The end of a span that has none. */
const NEVER = 10n ** 20n;

/** A span, linked to the nearest one above it that also tells of the agent. */
export interface Node {
  span: AgentSpan;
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
export function timeline(nodes: Node[]): Step[] {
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

/** `all` includes the spans that say nothing of the agent, which can stand between those that do. */
export function linkSpans(spans: AgentSpan[], all: Placed[]): Node[] {
  const parentIds = new Map(all.map(({ id, parentId }) => [id, parentId]));
  const nodes = spans.map((span): Node => ({ span, sumsUp: false }));
  const nearest = new Map<string, Node | undefined>(nodes.map((node) => [node.span.id, node]));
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
    // A streaming model's span can enclose the tools that it asks for, and still comes before them.
    if (node.parent) node.parent.sumsUp ||= node.span.outputs.length > 0 || !node.parent.span.isModelCall;
  }
  return nodes;
}
