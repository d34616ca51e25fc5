import { type ReactNode, useId } from 'react';
import { Text } from '../../core/reports/html/marks.tsx';
import { printable } from '../../core/reports/text.ts';
import { go, href, useOptions, usePath } from '../address.ts';
import { useData } from '../client/data.tsx';
import { AgentNamesDocument, type NextFragment } from '../client/operations.generated.ts';

export const TabTitle = ({ children }: { children: string }) => (
  <title>{`${printable(children)} · Ironhide`}</title>
);

export const Heading = ({ children }: { children: string }) => (
  <h1>
    <TabTitle>{children}</TabTitle>
    <Text>{children}</Text>
  </h1>
);

export const Empty = ({ children }: { children: ReactNode }) => <div className="card empty">{children}</div>;

export const NotFound = ({ what }: { what: string }) => (
  <>
    <Heading>{`No such ${what}`}</Heading>
    <Empty>
      Check the address. If it is right, this {what} belongs to an account or agent that you are not signed in
      to. <a href={href('/')}>See your agents.</a>
    </Empty>
  </>
);

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const Time = ({ of }: { of: string }) => <time dateTime={of}>{WHEN.format(new Date(of))}</time>;

/** The link to this view with some options changed. Any change but of the page itself starts from the first. */
export function useChangedHref() {
  const [[path], options] = [usePath(), useOptions()];
  return (changes: Parameters<typeof href>[1]) => href(path, { ...options, after: null, ...changes });
}

export function Pager({ pageInfo: { hasNextPage, endCursor } }: { pageInfo: NextFragment }) {
  const [changed, { after }] = [useChangedHref(), useOptions()];
  return (
    <p className="pager">
      {after && <a href={changed({})}>Newest</a>}
      {hasNextPage && <a href={changed({ after: endCursor })}>Older</a>}
    </p>
  );
}

/** Sets one of the address's options. The first choice is the empty value. */
export function Choice({
  label,
  option,
  choices,
}: {
  label: string;
  option: string;
  choices: [value: string, text: string][];
}) {
  const [changed, options, id] = [useChangedHref(), useOptions(), useId()];
  const value = options[option] ?? '';
  const isListed = choices.some(([each]) => each === value);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => go(changed({ [option]: target.value }))}>
        {[...choices, ...(isListed ? [] : [[value, value] as const])].map(([each, text]) => (
          <option key={each} value={each}>
            {printable(text)}
          </option>
        ))}
      </select>
    </div>
  );
}

export function TextFilter({ label, option }: { label: string; option: string }) {
  const [changed, options, id] = [useChangedHref(), useOptions(), useId()];
  const apply = (input: HTMLInputElement) => {
    if (input.value.trim() !== (options[option] ?? '')) go(changed({ [option]: input.value.trim() }));
  };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        // The address can change under it, as by the back button.
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = options[option] ?? '';
        }}
        onBlur={({ currentTarget }) => apply(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && apply(currentTarget)}
      />
    </div>
  );
}

export function AgentChoice() {
  const agents = useData(AgentNamesDocument, {}).data?.agents.nodes ?? [];
  return (
    <Choice
      label="Agent"
      option="agent"
      choices={[['', 'All'], ...agents.map(({ id, name }): [string, string] => [id, name])]}
    />
  );
}

export const Table = ({ columns, children }: { columns: string[]; children: ReactNode }) => (
  <div className="card">
    <table>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);
