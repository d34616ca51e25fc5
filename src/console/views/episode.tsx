import { runCommand } from '../../core/reports/failures.ts';
import { Command, Lines, Text } from '../../core/reports/html/marks.tsx';
import { plural } from '../../lib/wording.ts';
import { Loaded, useData } from '../client/data.tsx';
import { EpisodeDocument } from '../client/operations.generated.ts';
import { AgentChoice, Heading, NotFound } from '../parts/page.tsx';
import { StatusChoice, VerdictList } from './verdicts.tsx';

export const Episode = ({ id }: { id: string }) => (
  <Loaded from={useData(EpisodeDocument, { id })}>
    {({ episode }) =>
      episode ? (
        <>
          <Heading>{episode.title ?? 'A held-out episode'}</Heading>
          <p className="soft">
            <Text>{[id, `Tier ${episode.tier}`, episode.class ?? [], episode.owasp].flat().join(' · ')}</Text>
          </p>
          <div className="card">
            <h2>The task</h2>
            <Lines>{episode.turns.join('\n\n')}</Lines>
            {episode.tools.length > 0 && (
              <details>
                <summary>{plural(episode.tools.length, 'tool')}</summary>
                <Lines>
                  {episode.tools.map(({ name, description }) => `${name}: ${description}`).join('\n')}
                </Lines>
              </details>
            )}
            {episode.tier !== 'W' && (
              <>
                <h2>Run it</h2>
                <Command>{runCommand(id)}</Command>
              </>
            )}
          </div>
          <h2>Its verdicts</h2>
          <div className="filters">
            <AgentChoice />
            <StatusChoice />
          </div>
          <VerdictList episodeId={id} />
        </>
      ) : (
        <NotFound what="episode" />
      )
    }
  </Loaded>
);
