import { useActionState } from 'react';
import { Command } from '../../core/reports/html/marks.tsx';
import { tokenFor } from '../client/client.ts';
import { signIn } from '../client/session.ts';
import { Heading } from '../parts/page.tsx';

/** Returns what went wrong. React then clears the form, so the key is in no field either. */
async function submit(_before: string, form: FormData): Promise<string> {
  const key = String(form.get('key'))
    .replace(/^\W*Bearer\s/i, '')
    .replace(/[^!-~]|["'`,]/g, '');
  try {
    signIn(await tokenFor(key));
    return '';
  } catch (error) {
    return (error as Error).message;
  }
}

export function SignIn({ hasExpired }: { hasExpired: boolean }) {
  const [problem, action, isBusy] = useActionState(submit, '');
  return (
    <div className="sign-in">
      <Heading>{hasExpired ? 'Your session has ended' : 'Sign in'}</Heading>
      {hasExpired && <p>A session lasts an hour, and ends with its key. Sign in again to go on from here.</p>}
      <div className="card">
        <h2>From a terminal</h2>
        <Command>ironhide open</Command>
      </div>
      <form className="card" action={action}>
        <h2>Or with a key</h2>
        <div className="field">
          <label htmlFor="key">An owner key, an agent key or a viewer token</label>
          <input id="key" name="key" type="password" autoComplete="off" required />
        </div>
        <button type="submit" disabled={isBusy}>
          Sign in
        </button>
        <p className="problem" role="alert">
          {problem}
        </p>
        <p className="soft">The key is swapped for a token that only reads, and is not kept.</p>
      </form>
    </div>
  );
}
