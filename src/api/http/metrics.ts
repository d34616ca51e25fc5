import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { ReplyCache } from './reply-cache.ts';

/** This process's Prometheus metrics. No label names a tenant. */
export function createMetrics(cache: ReplyCache) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  new Gauge({
    name: 'ironhide_reply_cache_bytes',
    help: 'Bytes held by the reply cache.',
    registers,
    collect() {
      this.set(cache.bytes);
    },
  });
  return {
    registry,
    requests: new Histogram({
      name: 'ironhide_http_request_duration_seconds',
      help: 'Time to answer a request.',
      labelNames: ['route', 'status'],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
      registers,
    }),
    statements: new Counter({
      name: 'ironhide_sql_statements_total',
      help: 'SQL statements sent.',
      registers,
    }),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
