import type { Format } from '../format.ts';
import { ANTHROPIC } from './anthropic.ts';
import { ATIF } from './atif.ts';
import { BEDROCK } from './bedrock.ts';
import { CLAUDE_AGENT } from './claude-agent.ts';
import { CODEX_EXEC } from './codex-exec.ts';
import { CODEX_ROLLOUT } from './codex-rollout.ts';
import { GEMINI } from './gemini.ts';
import { INSPECT } from './inspect.ts';
import { LANGCHAIN } from './langchain.ts';
import { LANGFUSE } from './langfuse.ts';
import { MASTRA } from './mastra.ts';
import { NATIVE } from './native.ts';
import { OPENAI_AGENTS } from './openai-agents.ts';
import { MESSAGES, OPENAI_CHAT } from './openai-chat.ts';
import { OPENAI_RESPONSES } from './openai-responses.ts';
import { OPENTELEMETRY } from './opentelemetry.ts';
import { PYDANTIC_AI } from './pydantic-ai.ts';
import { VERCEL } from './vercel.ts';

/** The first that matches is used, so frameworks come before the providers whose keys they share. */
export const FORMATS: Format[] = [
  NATIVE,
  INSPECT,
  ATIF,
  LANGFUSE,
  MASTRA,
  VERCEL,
  OPENAI_AGENTS,
  LANGCHAIN,
  PYDANTIC_AI,
  CLAUDE_AGENT,
  CODEX_ROLLOUT,
  CODEX_EXEC,
  GEMINI,
  BEDROCK,
  MESSAGES,
  OPENAI_CHAT,
  OPENAI_RESPONSES,
  ANTHROPIC,
  OPENTELEMETRY,
];
