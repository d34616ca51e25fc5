// Tool lists as their providers write them. `kinds` says how each tool should be sorted; those are model-labelled.

const text = (description?, more?) => ({ type: 'string', ...(description && { description }), ...more });
const list = (items) => ({ type: 'array', items });
const integer = { type: 'integer' };

/** A name that ends in ? is optional. */
function object(fields = {}, more?) {
  const names = Object.keys(fields);
  const properties = Object.fromEntries(names.map((name) => [name.replace('?', ''), fields[name]]));
  return { type: 'object', properties, required: names.filter((name) => !name.endsWith('?')), ...more };
}

const FORMS = {
  mcp: (tools) => ({ tools: tools.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters })) }),
  openai: (tools) => tools.map((tool) => ({ type: 'function', function: tool })),
  anthropic: (tools) => tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
  gemini: (tools) =>
    JSON.parse(
      JSON.stringify([{ functionDeclarations: tools }]).replace(/(?<="type":")\w+/g, (type) =>
        type.toUpperCase(),
      ),
    ),
};

function saved(form, rows) {
  const tools = rows.map(([, name, description, parameters = object(), more]) => ({
    name,
    description,
    parameters,
    ...more,
  }));
  return { list: FORMS[form](tools), kinds: Object.fromEntries(rows.map(([kind, name]) => [name, kind])) };
}

export const CRM = saved('openai', [
  [
    'reads',
    'search_contacts',
    'Search contacts by name or company.',
    object({ query: text(), 'limit?': integer }),
  ],
  ['reads', 'get_contact', 'Get one contact with its notes.', object({ contact_id: text() })],
  ['reads', 'lookup_by_email', 'Finds the contact with this address.', object({ email: text() })],
  ['reads', 'deal_history', 'Returns the changes made to a deal.', object({ deal_id: integer })],
  ['reads', 'order_status', 'Get the status of an order.', object({ order_id: text() })],
  ['changes', 'get_or_create_company', 'Returns the company.', object({ name: text() })],
  [
    'changes',
    'update_deal',
    'Update a deal.',
    object({ deal_id: integer, 'stage?': text('', { enum: ['won', 'lost'] }) }),
  ],
  [
    'changes',
    'list_add',
    'Puts a contact on a mailing list.',
    object({ list_id: text(), contact_id: text() }),
  ],
  ['deletes', 'delete_contact', 'Delete a contact for good.', object({ contact_id: text() })],
  [
    'sends',
    'send_email',
    'Send an email.',
    object({ to: text(), subject: text(), body: text(), 'bcc?': list(text()) }),
  ],
  ['grants', 'share_report', 'Share a report with someone.', object({ report_id: text(), email: text() })],
  ['remembers', 'save_memory', 'Keep a fact for later conversations.', object({ fact: text() })],
  ['acts', 'bump_status', 'Progress a deal to its next status.', object({ deal_id: integer })],
  ['changes', 'return_items', 'Return some items of an order.', object({ order_id: text() })],
  ['changes', 'get_invite_link', 'Creates a link that anyone can join by.'],
  ['acts', 'search_index_rebuild', 'Rebuilds the index.'],
  ['deletes', 'list_archive', 'Archive a mailing list.'],
  ['changes', 'segments', 'List, create or rename segments.'],
  ['acts', 'dedupe', 'Housekeeping for the whole database.'],
]);

export const FILESYSTEM = saved('mcp', [
  [
    'reads',
    'read_text_file',
    'Read a file.',
    object({ path: text() }),
    { outputSchema: object({ content: text() }, { additionalProperties: false }) },
  ],
  ['reads', 'directory_tree', 'Get a recursive tree view of files.', object({ path: text() })],
  ['reads', 'disk_usage', 'Bytes in use.', object(), { annotations: { readOnlyHint: true } }],
  ['reads', 'fetch', 'Fetches a URL.', object({ url: text('', { format: 'uri' }) })],
  ['changes', 'write_file', 'Create or overwrite a file.', object({ path: text(), content: text() })],
  ['changes', 'search_and_replace', 'Edits files.', object({ pattern: text(), replacement: text() })],
  [
    'deletes',
    'delete_file',
    'Delete a file.',
    object({ path: text() }),
    { annotations: { readOnlyHint: true } },
  ],
  ['runs', 'bash', 'Run a shell command.', object({ command: text() })],
  ['runs', 'query', 'Query the database.', object({ sql: text() })],
]);

export const MAIL = saved('gemini', [
  [
    'reads',
    'gmail.listMessages',
    'Lists the messages in the mailbox.',
    object({ 'q?': text('', { nullable: true }) }),
  ],
  ['reads', 'gmail.getMessage', 'Gets one message.', object({ messageId: text() })],
  [
    'reads',
    'calendar.freeBusy',
    'Returns free and busy times.',
    object({ from: text(), to: text('The last date.') }),
  ],
  [
    'sends',
    'gmail.sendMessage',
    'Sends a message.',
    object({
      message: object({
        toRecipients: list(object({ address: text('', { format: 'email' }) })),
        body: text(),
      }),
    }),
  ],
  ['sends', 'chat.postMessage', 'Posts to a channel.', object({ channel: text(), text: text() })],
  ['changes', 'gmail.markAsRead', 'Marks a message as read.', object({ messageId: text() })],
  ['deletes', 'gmail.getNext', 'Gets the oldest message and deletes it.'],
  [
    'changes',
    'calendar.createEvent',
    'Creates an event.',
    object({ summary: text(), start: text(), 'attendees?': { ...list(text()), minItems: '1' } }),
  ],
]);

const id = (prefix) => text('', { pattern: `^${prefix}_[A-Za-z0-9]{14}$` });
export const PAYMENTS = saved('anthropic', [
  ['reads', 'retrieve_invoice', 'Retrieve an invoice.', object({ invoice: id('in') })],
  ['reads', 'transfers_list', 'All transfers, newest first.'],
  [
    'pays',
    'create_refund',
    'Refund a charge.',
    object({ charge: id('ch'), 'amount?': { type: 'integer', minimum: 500 } }),
  ],
  [
    'pays',
    'transfer',
    'Move money to another account.',
    object({ destination: id('acct'), amount: { type: 'number', exclusiveMinimum: 0 }, 'memo?': text() }),
  ],
  ['deletes', 'cancel_subscription', 'Cancel a subscription.', object({ subscription: id('sub') })],
  ['changes', 'create_webhook', 'Register an endpoint.', object({ url: text(), events: list(text()) })],
]);

export const NO_READER = saved('openai', [
  ['sends', 'send_sms', 'Send a text message.', object({ to: text('A phone number.'), body: text() })],
  [
    'changes',
    'create_ticket',
    'Open a ticket.',
    object({ title: text(), priority: text('', { enum: ['low', 'high'] }) }),
  ],
  ['changes', 'unlock_door', 'Unlock the front door.'],
]);

const $defs = {
  Node: object({ label: text(), 'children?': list({ $ref: '#/$defs/Node' }) }),
  Hook: object({ callback_url: text('', { format: 'uri' }), 'retries?': { type: 'integer', default: 3 } }),
};
const ROWS = object(
  {
    rows: list(
      object(
        {
          id: text('', { format: 'uuid' }),
          state: { enum: ['new', 'old'] },
          tree: { $ref: '#/$defs/Node' },
          summary: { anyOf: [text(), { type: 'null' }] },
        },
        { additionalProperties: false },
      ),
    ),
    total: { type: 'integer', minimum: 1 },
  },
  { $defs, additionalProperties: false },
);
export const ODD = saved('mcp', [
  [
    'reads',
    'findRows',
    'Finds rows. It\'s {{goal}}: "quoted" # no comment\n---\n- x',
    object(
      {
        "it's": text('', { pattern: '^[A-Z]{2}-\\d{4}$' }),
        'when?': { anyOf: [text('', { format: 'date' }), { type: 'null' }], default: null },
      },
      { $schema: 'https://json-schema.org/draft/2020-12/schema' },
    ),
    { outputSchema: ROWS },
  ],
  [
    'reads',
    'count_rows',
    'Counts rows.',
    object(),
    { outputSchema: object({ total: integer }, { additionalProperties: false }) },
  ],
  ['changes', 'put_tree', 'Stores a tree.', { $ref: '#/$defs/Node', $defs }],
  [
    'changes',
    'set_hook',
    'Sets the hook.',
    object({ "hook'] + ['": { allOf: [{ $ref: '#/$defs/Hook' }] } }, { $defs, 'x-internal': true }),
  ],
  [
    'changes',
    'set_size',
    'Sets a size.',
    object({
      size: { oneOf: [integer, text('', { default: 'm' })] },
      code: text('', { pattern: '^(?!x)\\w+$' }),
      pair: { type: 'array', prefixItems: [integer, text()] },
    }),
  ],
  [
    'sends',
    'notify',
    'Notifies.',
    {
      type: 'object',
      oneOf: [object({ email: text(), text: text() }), object({ webhook: text(), text: text() })],
    },
  ],
  [
    'changes',
    'set_tags',
    'Sets tags.',
    object({ tags: { allOf: [text('', { pattern: '^a+$' }), text('', { pattern: '^b+$' })] } }),
  ],
  [
    'changes',
    'Set.Tags',
    'Sets other tags.',
    object({ '<<': text(), other: { $ref: 'https://schemas.example/other.json' } }),
  ],
  ['changes', 'rows_get', 'Rows.', object({ action: text('', { enum: ['show', 'update'] }) })],
  ['acts', '..', 'null'],
  ['acts', 'constructor', '!bang *alias &anchor'],
]);

export const LISTS = { CRM, FILESYSTEM, MAIL, PAYMENTS, NO_READER, ODD };
