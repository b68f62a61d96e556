import type { Claim } from '../../findings/finding.ts';

// Each describes a whole title, since "No check on the token" and "The check passes for any token" are real findings.
const ALL_CLEAR = [
  /^(no|none|nothing)( (?!for |on |of |about |against )\S+){0,3} (issues?|problems?|concerns?|findings?|defects?|bugs?|vulnerabilit(y|ies))( (was |were )?(found|detected|identified))?( (in|with) \S+( \S+)?)?$/,
  /^(\S+ ){0,6}(checks?|tests?) (all )?(pass|passed|passes|ok)$/,
  /^(\S+ ){0,6}looks? (good|fine|correct|sound|ok)$/,
  /^(lgtm|ok|pass|passed|all good|all clear|verified)$/,
  /^(passed|pass|ok|check passed|cleared): /,
  /^(verified|checked|confirmed):? .*\b(is|are) (correct|safe|sound|fine|handled)$/,
];
const RESERVATION = /\b(but|however|although|except|even|despite|assumes?|should|wrongly|never|always|only)\b/i;

/** Whether an entry only says that a check passed. In doubt it is a finding. */
export function isCheckNote({ title, detail, fix }: Claim): boolean {
  const asksForFix = fix !== null && !/^\W*(n\/a|none|no(thing| \w+)?)( (is )?(needed|required))?\W*$/i.test(fix);
  if (asksForFix || RESERVATION.test(`${title} ${detail}`)) return false;
  const words = title.toLowerCase().replace(/^\W+|[.!\s]+$/g, '');
  return ALL_CLEAR.some((pattern) => pattern.test(words));
}
