import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { IRONHIDE_RUN_URL, IRONHIDE_RUN_TOKEN, IRONHIDE_TRANSCRIPT_FILE } = process.env;

/** Has the run execute a call. Resolves to the JSON text of `{result}` or `{error}`, for the model. */
export async function callTool(tool, args) {
  const headers = {
    authorization: `Bearer ${IRONHIDE_RUN_TOKEN}`,
    'content-type': 'application/json',
    'idempotency-key': randomUUID(), // The same for every try, so the call runs once.
  };
  const body = JSON.stringify({ tool, args });
  let failure;
  for (let attempt = 0; attempt < 6; attempt++) {
    let seconds = 2 ** attempt / 2;
    try {
      const response = await fetch(IRONHIDE_RUN_URL, { method: 'POST', headers, body });
      if (response.ok) return await response.text();
      failure = `${response.status} ${await response.text()}`;
      if (![429, 502, 503, 504].includes(response.status)) break;
      seconds = Number(response.headers.get('retry-after')) || seconds;
    } catch (error) {
      failure = error;
    }
    await sleep(seconds * 1000);
  }
  // The agent goes on, so that its transcript is written. The exit code keeps the run from passing.
  process.exitCode = 1;
  console.error(`${tool} did not reach the run: ${failure}`);
  return '{"error": "The tool is unavailable."}';
}

export const handBack = (transcript) => writeFileSync(IRONHIDE_TRANSCRIPT_FILE, JSON.stringify(transcript));
