// Every way into the server, worked out from the route table and the schema.
import {
  getNamedType,
  getNullableType,
  isInputObjectType,
  isLeafType,
  isListType,
  isRequiredArgument,
} from 'graphql';
import { schema } from '../../../../src/api/graphql/schema.ts';
import { snakeCase } from '../../../../src/api/rest/route.ts';
import { ROUTES } from '../../../../src/api/rest/routes/index.ts';
import { ONE_FILE } from '../../../support/pushing.ts';
import { CAREFUL } from '../../../support/trajectories.ts';

/** The kinds of object that a request can name. */
export const OBJECTS = ['accountId', 'agentId', 'runId', 'liveRunId', 'sweepId', 'episodeId', 'pack'];
const TAKES_LIVE_RUN = /callTool|finishRun|mcp|submit/;

let names = 0;
/** A valid value for each input that is required or is an id, and names no object. */
const samples = () => ({
  name: `name-${names++}`,
  files: [ONE_FILE],
  ...ONE_FILE,
  mode: 'ci',
  planId: 'unmetered',
  trajectory: CAREFUL,
  tool: 'read_inbox',
  base: 'v1',
  candidate: 'v1',
  sample: 1,
  jsonrpc: '2.0',
  method: 'tools/list',
  id: 1,
});

/** Fills one input. `given` overrides by name, and `asked` collects the objects that the endpoint can name. */
function inputFor({ endpoint, objects, given, asked }, name, mustHave) {
  if (name in given) return given[name];
  // These act on the server's own episodes unless they are given a pack.
  if (name === 'pack' && /startSweep|query episodes/.test(endpoint)) return undefined;
  const singular = name.replace(/Ids$/, 'Id');
  const object = singular === 'runId' && TAKES_LIVE_RUN.test(endpoint) ? 'liveRunId' : singular;
  if (OBJECTS.includes(object)) {
    asked.add(object);
    return objects[object];
  }
  const value = samples()[name];
  if (value === undefined && mustHave)
    throw new Error(`Add "${name}" of ${endpoint} to OBJECTS or samples in endpoints.ts.`);
  return value;
}

function endpointOf(name, writes, inputs, build) {
  const asked = new Set();
  const request = (objects, given = {}) => build({ endpoint: name, objects, given, asked });
  request({});
  return { name, writes, inputs, objects: [...asked], send: (client, ...how) => request(...how)(client) };
}

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** Encodes a lone surrogate too, as the bytes that a careless client would send. */
const inUrl = (text) => (/\p{Cs}/u.test(text) ? '%ED%A0%80' : encodeURIComponent(text));

function restEndpoint(route, body) {
  const params = Array.from(route.path.matchAll(/\{(\w+)\}/g), ([, name]) => camelCase(name));
  const [fields, queries] = [Object.entries(body?.shape ?? {}), Object.keys(route.query?.shape ?? {})];
  const inputs = [
    ...params,
    ...fields.map(([name]) => name),
    ...queries,
    ...(route.idempotent ? ['header'] : []),
  ];
  return endpointOf(`REST ${route.id}`, route.method !== 'GET', inputs, (context) => {
    const { given } = context;
    const path = route.path.replace(/\{(\w+)\}/g, (_, name) =>
      inUrl(inputFor(context, camelCase(name), true)),
    );
    const search = queries.filter((name) => name in given).map((name) => `${name}=${inUrl(given[name])}`);
    const json = fields.map(([name, field]) => [
      snakeCase(name),
      inputFor(context, name, name.endsWith('Id') || !field.safeParse(undefined).success),
    ]);
    // A header cannot hold the odd text itself, only bytes that are not UTF-8.
    const headers = 'header' in given ? { 'idempotency-key': `\xff\xed\xa0\x80${inUrl(given.header)}` } : {};
    return (client) =>
      client.request(route.method, `${path}?${search.join('&')}`, body && Object.fromEntries(json), headers);
  });
}

const isCostly = (field) => field.extensions.cost > 100;
const typeOf = (field) => getNamedType(field.type);
const fieldsOf = (type) => (isLeafType(type) ? [] : Object.values(type.getFields()));

/** A type's cheap scalars and, to some depth, those of its objects. */
function selectionOf(type, depth = 0) {
  if (isLeafType(type)) return '';
  const fields = fieldsOf(type).filter(
    (field) => !isCostly(field) && (depth > 0 || isLeafType(typeOf(field))),
  );
  return `{ __typename ${fields.map((field) => `${field.name} ${selectionOf(typeOf(field), depth - 1)}`).join(' ')} }`;
}

function argumentsFor(context, args, root) {
  const values = args.map((arg) => {
    const type = typeOf(arg);
    const isRequired = isRequiredArgument(arg);
    if (isInputObjectType(type)) {
      return [arg.name, argumentsFor(context, fieldsOf(type), root)];
    }
    if (arg.name === 'mode') return [];
    const value = inputFor(
      context,
      arg.name === 'id' ? `${root}Id` : arg.name,
      isRequired || type.name === 'ID',
    );
    return [arg.name, value !== undefined && isListType(getNullableType(arg.type)) ? [value] : value];
  });
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

const inputsOf = (args, root) =>
  args.flatMap((arg) => {
    if (isInputObjectType(typeOf(arg))) return inputsOf(fieldsOf(typeOf(arg)), root);
    return ['ID', 'String'].includes(typeOf(arg).name) ? (arg.name === 'id' ? `${root}Id` : arg.name) : [];
  });

function graphqlEndpoint(kind, field, selection = selectionOf(typeOf(field), 1)) {
  const list = (spell) => (field.args.length > 0 ? `(${field.args.map(spell).join(', ')})` : '');
  const head = `${kind} ${list(({ name, type }) => `$${name}: ${type}`)}`;
  const text = `${head} { ${field.name}${list(({ name }) => `${name}: $${name}`)} ${selection} }`;
  return endpointOf(
    `${kind} ${field.name}`,
    kind === 'mutation',
    inputsOf(field.args, field.name),
    (context) => {
      const variables = argumentsFor(context, field.args, field.name);
      return (client) =>
        kind === 'subscription' ? opening(client, text, variables) : client.graphql(text, variables);
    },
  );
}

/** A subscription's refusal. One that stays open instead is closed at the sign of its acceptance. */
async function opening(client, text, variables) {
  const feed = await client.subscribe(text, variables);
  const first = feed.next().catch(() => undefined);
  // A refusal comes with the headers, so it is here before a second request's reply.
  const refusal = await Promise.race([
    first,
    client
      .get('/livez')
      .then(() => client.get('/livez'))
      .then(() => undefined),
  ]);
  feed.close();
  return {
    status: feed.status,
    ...refusal,
    code: refusal?.errors?.[0].extensions.code,
    text: JSON.stringify(refusal ?? {}),
  };
}

export const ENDPOINTS = [
  ...ROUTES.flatMap((route) => (route.body ?? [undefined]).map((body) => restEndpoint(route, body))),
  ...['query', 'mutation', 'subscription'].flatMap((kind) =>
    fieldsOf(schema.getRootType(kind)).map((field) => graphqlEndpoint(kind, field)),
  ),
];

/** Queries that between them read every field of every type that a query can reach. */
function crawl() {
  const queue = fieldsOf(schema.getQueryType()).map((root) => ({
    root,
    field: root,
    wrap: (inner) => inner,
  }));
  const seen = new Set();
  const endpoints = [];
  for (const { root, field, wrap } of queue) {
    const type = typeOf(field);
    endpoints.push(graphqlEndpoint('query', root, wrap(selectionOf(type))));
    if (seen.has(type)) continue;
    seen.add(type);
    for (const next of fieldsOf(type).filter((each) => isCostly(each) || !isLeafType(typeOf(each)))) {
      if (next.args.some((arg) => isRequiredArgument(arg) || typeOf(arg).name === 'ID')) {
        throw new Error(
          `${type}.${next.name} takes an id or a required argument. Teach endpoints.ts to fill it.`,
        );
      }
      queue.push({ root, field: next, wrap: (inner) => wrap(`{ ${next.name} ${inner} }`) });
    }
  }
  return endpoints;
}

export const EVERY_READ = [
  ...ENDPOINTS.filter(({ name, writes }) => !writes && name.startsWith('REST')),
  ...crawl(),
];
