import type { IncomingHttpHeaders } from 'node:http';
import type { z } from 'zod';
import type { ErrorCode } from '../../lib/errors.ts';
import type { Caller, Credential } from '../../modules/auth/caller.ts';
import type { CallCarrier } from '../http/lost-calls.ts';
import type { Metrics } from '../http/metrics.ts';
import type { ApiServices } from '../services.ts';

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

export interface RouteRequest<Param extends string = string> {
  services: ApiServices;
  metrics: Metrics;
  credential: Credential | null;
  /** Throws unless the credential is a key or a viewer token. */
  readonly caller: Caller;
  readonly baseUrl: string;
  params: Record<Param, string>;
  query: unknown;
  headers: IncomingHttpHeaders;
  /** With its fields renamed as the modules spell them. */
  body: unknown;
  idempotencyKey: string | undefined;
  /** On a route that carries calls: says that none was lost. */
  tookAllCalls(): void;
}

/** One row of the table that the server, the OpenAPI document and the isolation tests all read. */
export interface Route<Path extends string = string, Reply = unknown> {
  id: string;
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: Path;
  summary: string;
  public?: true;
  /** The schemas by which the module checks its input. The body is one of them, in snake_case. */
  body?: z.ZodObject[];
  query?: z.ZodObject;
  reply: z.ZodType<Reply>;
  /** For a reply that is not JSON. The handler then returns its text. */
  contentType?: string;
  /** Beyond those that any route can give. */
  errors?: ErrorCode[];
  idempotent?: true;
  carriesCalls?: CallCarrier;
  /** Only for a reply that depends on nothing but the URL and the caller's account. */
  cached?: true;
  /** Other methods that the path's protocol requires to be `405 method_not_allowed`. */
  refuses?: Route['method'][];
  /** A route that speaks another protocol returns a Response, and so chooses its own status. */
  handle(request: RouteRequest<ParamsOf<Path>>): NoInfer<Reply> | Promise<NoInfer<Reply> | Response>;
}

export const route = <Path extends string, Reply>(definition: Route<Path, Reply>) =>
  definition as unknown as AnyRoute;

export type AnyRoute = Omit<Route, 'handle'> & { handle(request: RouteRequest): unknown };

export const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
