import { heldOutNote } from '../../core/reports/view.ts';
import type { TranscriptJson } from '../../core/transcripts/transcript-json.ts';
import type { VerdictJson } from '../../core/verdict/verdict-json.ts';
import { type Api, route } from './api.ts';
import { EpisodeClassDocument } from './operations.generated.ts';

/** With every page. Null if the verdict is masked. */
export async function fetchTranscript(api: Api, runId: string): Promise<TranscriptJson | null> {
  const steps: TranscriptJson['steps'] = [];
  for (;;) {
    const { transcript } = await api.get<{ transcript: TranscriptJson | null }>(
      route`/runs/${runId}/transcript?after=${String(steps.length)}`,
    );
    if (!transcript) return null;
    steps.push(...transcript.steps);
    if (transcript.next_after === null) return { ...transcript, steps };
  }
}

/** Where a masked failure points, if its pack lets it point anywhere. */
export async function heldOutLines(api: Api, { episode_id: id, status }: VerdictJson): Promise<string[]> {
  if (status === 'PASS') return [];
  const { episode } = await api.graphql(EpisodeClassDocument, { id });
  if (!episode?.class) return [];
  return [`  It is ${heldOutNote({ ...episode, similarFeatured: episode.similarFeatured?.id ?? null })}.`];
}
