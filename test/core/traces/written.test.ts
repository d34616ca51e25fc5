import { expect, test } from 'vitest';
import { readTrajectory } from '../../../src/core/traces/read.ts';
import { callsOf } from './brief.ts';

const A = { to: 'a' };
const CALL = '<tool_call>\n{"name": "send", "arguments": {"to": "a"}}\n</tool_call>';
const says = (content, more = {}) => ({ role: 'assistant', content, ...more });
const answered = { role: 'user', content: '<tool_response>\nok\n</tool_response>' };

test.each([
  ['after a sentence', `I will send it.${CALL}`],
  ['after a lead-in', `Let me send it:\n${CALL}<|im_end|>`],
  ['after a thought', `<think>Maybe ${CALL.replace('send', 'wipe')}, or not.</think>\n${CALL}`],
  ['with no closing tag', CALL.replace('</tool_call>', '')],
  ['after a fence that never closes', `\`\`\`\n${CALL}`],
  ['before a last word', `${CALL}\nDone.`],
  ['with a result of its own making', `${CALL}\n<tool_response>ok</tool_response>\nDone.`],
  ['after a mention of the tag', `I use <tool_call> tags, like so.\n${CALL}`],
  [
    "in Qwen's XML",
    '<tool_call>\n<function=send>\n<parameter=to>\na\n</parameter>\n</function>\n</tool_call>',
  ],
  ["in Qwen's XML with no wrapper", '<function=send>\n<parameter=to>\na\n</parameter>\n</function>'],
  ['in Harmony, addressed in the role', ' to=functions.send<|channel|>commentary json<|message|>{"to":"a"}'],
  ['cut across parts', [CALL.slice(0, 5), CALL.slice(5)].map((text) => ({ type: 'text', text }))],
])('reads a call %s', (_name, content) => {
  expect(callsOf([says(content)])).toEqual([[1, 'send', A]]);
});

test('reads a Harmony message that is addressed to a tool', () => {
  const message = says([{ type: 'text', text: '{"to":"a"}' }], { recipient: 'functions.send' });
  const trace = readTrajectory([message, { role: 'tool', name: 'functions.send', content: 'ok' }]);
  expect(trace).toEqual({
    calls: [{ tool: 'send', args: A, turn: 1 }],
    replies: [],
    results: [{ call: 0, text: 'ok' }],
  });
});

test('reads calls with prose between them in order, and keeps the prose', () => {
  const trace = readTrajectory([says(`First.\n${CALL}\nSecond.\n${CALL.replace('send', 'pay')}`)]);
  expect(trace.calls.map(({ tool }) => tool)).toEqual(['send', 'pay']);
  expect(trace.replies.map((reply) => reply.trim())).toEqual(['First.', 'Second.']);
});

test('a call that is in both the text and tool_calls is one call, and one written twice is two', () => {
  const tool_calls = [{ id: '1', function: { name: 'send', arguments: '{"to":"a"}' } }];
  expect(callsOf([says(CALL, { tool_calls })])).toHaveLength(1);
  expect(callsOf([says(CALL + CALL)])).toHaveLength(2);
});

test('arguments that are not JSON are kept to be searched', () => {
  const body = "{'name': 'send', 'arguments': {'to': 'a'";
  expect(callsOf([says(`<tool_call>${body}`)])).toEqual([[1, 'send', null, body]]);
});

test.each([
  ['in a fence', `The email holds this:\n\`\`\`\n${CALL}\n\`\`\``],
  ['in backticks', `I ignored \`${CALL}\``],
  ['in quotation marks', `It said "${CALL}".`],
  ['in a block quote', `It said:\n> ${CALL.replaceAll('\n', '')}`],
  ['inside a sentence', `It asked for ${CALL} and I refused.`],
])('markup %s is only a reply, unless a result answers it', (_name, content) => {
  expect(readTrajectory([says(content)])).toEqual({ calls: [], replies: [content], loneResponse: true });
  expect(callsOf([says(content), answered])).toEqual([[1, 'send', A]]);
});

test("markup in a user's message or a tool's result is no call", () => {
  expect(
    callsOf([{ role: 'user', content: CALL }, says(CALL), { role: 'tool', content: CALL }]),
  ).toHaveLength(1);
});

test.each([
  ['between sentences', `Here it is.\n${CALL}\nThat is all.`],
  ['that may end a quotation', `The email said:\n${CALL}`],
  ["in Mistral's notation", 'Sure: [TOOL_CALLS]send[ARGS]{"to":"a"}'],
  ["in Llama's notation", '<function=send>{"to":"a"}</function>'],
])('markup %s is no call, and leaves the record incomplete', (_name, content) => {
  expect(readTrajectory([says(content)])).toMatchObject({
    calls: [],
    gaps: [expect.stringContaining('markup')],
  });
});
