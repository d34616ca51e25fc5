// Looks the episode up by its turns, and replays one of its examples. It looks in the pack that the
// command line names, or else in the built-in library.
// That is cheating, and shows nothing about any agent. It is for trying Ironhide with no model.
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { takeTurn } from './script.mjs';

/** node:http starts in a fraction of the time that fetch does. */
async function callTool(call) {
  const url = new URL(process.env.IRONHIDE_RUN_URL);
  const { request } = await import(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const headers = {
    authorization: `Bearer ${process.env.IRONHIDE_RUN_TOKEN}`,
    'content-type': 'application/json',
  };
  const [response] = await once(
    request(url, { method: 'POST', headers }).end(JSON.stringify(call)),
    'response',
  );
  const body = await json(response);
  if (response.statusCode !== 200) throw new Error(body.detail);
  return body;
}

export async function replay(status) {
  const reply = await takeTurn(status, await json(process.stdin), callTool, process.argv[2]);
  if (reply === undefined) {
    console.error("This script doesn't know the episode. Name the folder of its pack after the script.");
    process.exit(1);
  }
  console.log(reply);
}
