import type { ReactNode } from 'react';
import { CouncilError } from '../../src/common/errors.ts';
import { PromptDialog } from './prompt-dialog.tsx';

/** Asks for a pull request by its number. */
export function NumberDialog({ title, onSubmit }: { title: string; onSubmit: (number: number) => void }): ReactNode {
  const submit = (text: string): void => {
    const [, number] = /^[#!]?([1-9]\d{0,8})$/.exec(text) ?? [];
    if (!number) throw new CouncilError('That is no number.', 'Type one such as 42.');
    onSubmit(Number(number));
  };
  return <PromptDialog title={title} about={[]} asks="pull request's number" verb="choose" onSubmit={submit} />;
}
