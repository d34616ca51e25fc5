/** Talks to a server over real HTTP with one credential, or none. */
export class Client {
  /** A test file may set this to check every exchange that its clients have. */
  static onExchange;

  constructor(url, key) {
    this.url = url;
    this.key = key;
  }

  /** A string or Buffer body is sent as it is, and anything else as JSON. */
  async request(method, path, body, headers = {}) {
    const raw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
    const response = await fetch(this.url + path, {
      method,
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: raw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json\b/.test(response.headers.get('content-type') ?? '');
    const reply = {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
    Client.onExchange?.({ method, path, body: raw ? undefined : body }, reply);
    return reply;
  }

  get = (path, headers) => this.request('GET', path, undefined, headers);
  post = (path, body, headers) => this.request('POST', path, body, headers);
  patch = (path, body) => this.request('PATCH', path, body);
  delete = (path) => this.request('DELETE', path);

  /** The body of a request that has to succeed. */
  async ok(method, path, body, headers) {
    const reply = await this.request(method, path, body, headers);
    if (reply.status !== 200) throw new Error(`${method} ${path} gave ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  /** The whole reply, with `data`, `errors` and the first error's `code`. */
  async graphql(query, variables, headers) {
    const reply = await this.post('/graphql', { query, variables }, headers);
    return { ...reply, ...reply.body, code: reply.body?.errors?.[0].extensions?.code };
  }

  /** The data of an operation that has to succeed. */
  async data(query, variables) {
    const reply = await this.graphql(query, variables);
    if (reply.errors) throw new Error(`${query} gave ${reply.text}`);
    return reply.data;
  }

  submit = (episodeId, trajectory, fields) =>
    this.ok('POST', `/ci/episode/${episodeId}/submit`, { trajectory, ...fields });

  /** Resolves once the subscription is open. `next()` gives each result, then undefined at its end. */
  async subscribe(query, variables) {
    const stop = new AbortController();
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${this.key}`,
        accept: 'text/event-stream',
        'content-type': 'application/json',
      },
      body: JSON.stringify({ query, variables }),
      signal: stop.signal,
    });
    // Piped at once, since fetch cancels an unread body when its response is garbage collected.
    const results = eventsOf(response.body.pipeThrough(new TextDecoderStream()));
    return {
      status: response.status,
      next: async () => (await results.next()).value,
      close: () => stop.abort(),
    };
  }
}

async function* eventsOf(stream) {
  let pending = '';
  for await (const text of stream) {
    const events = (pending + text).split('\n\n');
    pending = events.pop();
    for (const event of events) {
      if (event.startsWith('event: next')) yield JSON.parse(event.slice(event.indexOf('data: ') + 6));
    }
  }
}
