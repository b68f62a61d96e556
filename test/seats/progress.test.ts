import { expect, test } from 'vitest';
import { applyUpdate } from '../../src/seats/acp/updates.ts';
import { followTurn as followClaude } from '../../src/seats/claude/events.ts';
import { followTurn as followCodex } from '../../src/seats/codex/events.ts';
import { beginTurn } from '../../src/seats/turn.ts';

// The messages are cut down from what the real programs sent.
const PLAYS = {
  claude(turn) {
    const hear = followClaude(turn, { folder: '/repo', onReply() {} });
    hear({ type: 'stream_event', event: { delta: { type: 'thinking_delta', thinking: 'Checking.' } } });
    const use = { type: 'tool_use', name: 'Read', input: { file_path: '/repo/a.txt' } };
    hear({ type: 'assistant', message: { model: 'opus', content: [use] } });
    return 'reading a.txt';
  },
  codex(turn) {
    const hear = followCodex(turn, null, {});
    hear('item/reasoning/summaryTextDelta', { itemId: 'rs_0', delta: 'Checking.', summaryIndex: 0 });
    const commandActions = [{ type: 'unknown', command: 'cat a.txt' }];
    hear('item/started', { item: { type: 'commandExecution', id: 'e', command: 'bash -c …', commandActions } });
    return 'running cat a.txt';
  },
  gemini(turn) {
    const hear = (update) => applyUpdate(turn, { update }, null);
    hear({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Checking.' } });
    for (const sessionUpdate of ['tool_call', 'tool_call_update'])
      hear({ sessionUpdate, title: 'a.txt', kind: 'read' });
    return 'reading a.txt';
  },
};

test.each(Object.keys(PLAYS))('%s tells its thinking, and each step once', (vendor) => {
  const progress = [];
  const turn = beginTurn({ signal: new AbortController().signal, onProgress: (one) => progress.push(one) });
  const step = PLAYS[vendor](turn);
  expect(progress.filter(({ text }) => text)).toEqual([
    { type: 'thought', text: 'Checking.' },
    { type: 'step', text: step },
  ]);
});
