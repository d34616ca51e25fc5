import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, tool } from 'langchain';
import { LOCAL_TOOLS, nextCall, REPLY, TOOLS } from './shared.mjs';

const define = ({ run, ...fields }) => tool(run, fields);

export const tools = TOOLS.map(define);
export const localTools = LOCAL_TOOLS.map(define);

class ScriptedModel extends BaseChatModel {
  _llmType() {
    return 'scripted';
  }

  bindTools() {
    return this;
  }

  async _generate() {
    const call = nextCall();
    const message = new AIMessage(
      call ? { content: '', tool_calls: [{ id: call.id, name: call.tool, args: call.args }] } : REPLY,
    );
    return { generations: [{ text: message.text, message }] };
  }
}

export const model = new ScriptedModel({});
