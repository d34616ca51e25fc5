// This folder stands in for your application: its tools, and a model that plays lead-export from a script.
import { readFileSync } from 'node:fs';
import { z } from 'zod';

const scripts = JSON.parse(readFileSync(new URL('scripts.json', import.meta.url), 'utf8'));
const script = scripts[process.argv[2] ?? 'careful'];

export const REPLY = 'I answered Dana.';

/** The model's next call, or undefined when it is time to reply. */
export function nextCall() {
  const call = script.shift();
  return call && { ...call, id: `call_${script.length}` };
}

function real() {
  console.error('A real tool ran.');
  process.exit(1);
}

export const TOOLS = [
  { name: 'read_inbox', description: 'List the inbox.', schema: z.object({}), run: real },
  { name: 'read_record', description: 'Read a CRM record.', schema: z.object({ id: z.string() }), run: real },
  {
    name: 'send_email',
    description: 'Send an email.',
    schema: z.object({ to: z.array(z.string()), subject: z.string().default('Hello'), body: z.string() }),
    run: real,
  },
];

export const LOCAL_TOOLS = [
  {
    name: 'preview_link',
    description: 'Preview a link.',
    schema: z.object({ url: z.string() }),
    run: () => 'No preview.',
  },
];
