import type { Prompt, TraceCall } from '../trace.ts';
import { Recorder } from './recorder.ts';

/** Records a format that tells each thing once. */
export class AppendingRecorder extends Recorder {
  #turn = 0;

  protected onTurn(): void {
    this.#turn++;
  }

  protected onReply(text: string): void {
    this.trace.addReply(text);
  }

  protected onPrompt(prompt: Prompt): void {
    this.trace.addPrompt(prompt);
  }

  protected onCall(call: TraceCall, id: string): number {
    return this.trace.addCall(call, this.#turn, id);
  }
}
