import type { Finding, Triage } from '../../findings/finding.ts';
import { unapplied } from '../../findings/finding.ts';
import { parseWaivers, readWaiverFile, removeWaiver } from '../../findings/waivers/file.ts';
import type { RunState } from '../state.ts';
import { withFileEdit } from '../suggestion/suggestion.ts';
import { type Act, changeOf, unaccepted, withTriages } from './act.ts';
import { editWaivers, waiversRoot } from './waiver.ts';

type Word = 'dismiss' | 'apply' | 'accept' | 'severity' | 'raise';

const WITHOUT: Record<Word, (triage: Triage) => Triage> = {
  dismiss: (triage) => ({ ...triage, waiver: null }),
  apply: unapplied,
  accept: unaccepted,
  severity: (triage) => ({ ...triage, severity: null }),
  raise: (triage) => ({ ...triage, withdrawn: true }),
};

/** The word that reopening takes back: the decision first, then a severity, then the user's own finding itself. */
export function wordOn({ status, triage, raisedBy }: Finding): Word | null {
  if (status === 'waived') return 'dismiss';
  if (triage.applied) return 'apply';
  if (triage.accepted) return 'accept';
  if (triage.severity) return 'severity';
  return raisedBy && !triage.withdrawn ? 'raise' : null;
}

/** Goes by the finding as it stands, since the word may be from an earlier review. */
export async function reopenFinding(act: Act, finding: Finding, joinsLast?: boolean): Promise<void> {
  const { run, folders } = act;
  const word = wordOn(finding);
  if (!word) return;
  const others = coveredWith(run.state, finding, word);
  const covered = [finding, ...others];
  const triages = new Map(covered.map(({ id, triage }) => [id, WITHOUT[word](triage)]));
  const ids = word === 'dismiss' ? covered.map(({ triage }) => triage.waiver?.id) : [];
  const stored = ids.length > 0 ? parseWaivers(readWaiverFile(waiversRoot(folders))) : [];
  const waivers = stored.filter(({ id }) => ids.includes(id));
  await editWaivers(
    folders,
    async (root) => {
      for (const { id } of waivers) await removeWaiver(root, id);
    },
    async () => {
      for (const { id } of covered)
        await withFileEdit(act, id, triages, () => act.audit({ undoes: word, ...changeOf(run, id, triages) }));
    },
  );
  const duplicates = others.map(({ id, triage }) => ({ finding: id, before: triage }));
  run.emit({
    type: 'acted',
    action: { type: 'reopen', finding: finding.id, before: finding.triage, duplicates, waivers, joinsLast },
    findings: withTriages(run, triages),
  });
}

/** The duplicates that the same word covered, and any finding under the same waiver. */
function coveredWith({ actions, findings }: RunState, finding: Finding, word: Word): Finding[] {
  const action = actions.findLast((one) => one.type === word && one.finding === finding.id);
  const duplicates = action && 'duplicates' in action ? (action.duplicates ?? []) : [];
  const sharesWaiver = ({ triage }: Finding): boolean =>
    word === 'dismiss' && triage.waiver?.id === finding.triage.waiver?.id;
  return findings
    .filter((one) => one !== finding && wordOn(one) === word)
    .filter((one) => sharesWaiver(one) || duplicates.some((step) => step.finding === one.id));
}
