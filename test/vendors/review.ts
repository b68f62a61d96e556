// A small change with a real bug, and what the mocked models say about it at each stage.
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';

const BUG = "return db.query('SELECT * FROM users WHERE id = ' + id);";
const AGREEMENT = {
  finding: 'F1',
  path: null,
  line: null,
  quote: null,
  reason: 'It holds.',
  stance: 'agree',
  severity: null,
};
const FINDING = {
  path: 'src/users.js',
  line: 3,
  end_line: null,
  quote: BUG,
  title: 'SQL injection through the user id',
  detail: 'The id is joined into the query text.',
  dimension: 'security',
  severity: 'critical',
  fix: null,
};

export const ANSWERS = {
  opinion: opinion([FINDING], { security: 20 }),
  rebuttal: { summary: 'We agree.', responses: [AGREEMENT] },
  synthesis: { summary: 'Bind the id as a parameter.', responses: [AGREEMENT], recommendations: [] },
};

export function createChange() {
  return createRepo().write({
    'src/users.js': `/** @param id as in $name */\nexport function find(db, id) {\n  ${BUG}\n}\n`,
  });
}

export function stageOf({ prompt }) {
  if (prompt.startsWith('You chair')) return 'synthesis';
  return prompt.startsWith('Cross-review') ? 'rebuttal' : 'opinion';
}

export function review(request) {
  // One member scores lower, so that there is something to debate.
  const differs = stageOf(request) === 'opinion' && request.prompt.includes('# Your role: technical');
  const lower = opinion([FINDING], { security: 20, style: 60 });
  return { answer: JSON.stringify(differs ? lower : ANSWERS[stageOf(request)]) };
}
