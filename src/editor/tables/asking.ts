import { create } from 'zustand';
import { setColumns } from '../../engine/input-changes';
import type { ColumnNames, TablePreview } from '../../model/table';
import { change } from '../state/changes';
import { showDialog, useEditor } from '../state/store';

export interface ColumnsQuestion {
  readonly fileName: string;
  readonly table: TablePreview;
  answer(columns: ColumnNames): void;
}

export const useColumnsQuestion = create<ColumnsQuestion | null>(() => null);

function ask(question: ColumnsQuestion): void {
  useColumnsQuestion.setState(question, true);
  showDialog('columns');
}

/** What the user has said about a set of files, by the layout of the table. Tiles share theirs, so one answer serves. */
export type ColumnAnswers = ReadonlyMap<string, ColumnNames>;

/** Gives the answer, if there is one. Otherwise it gives up the opening and asks, and `reopen` starts it again. */
export function columnAsker(answers: ColumnAnswers, reopen: (answers: ColumnAnswers) => void) {
  return (fileName: string, table: TablePreview): ColumnNames => {
    const layout = JSON.stringify([table.header, table.columns.length]);
    const known = answers.get(layout);
    if (known) return known;
    ask({ fileName, table, answer: (columns) => reopen(new Map(answers).set(layout, columns)) });
    throw new DOMException('The columns are not known yet.', 'AbortError');
  };
}

export function changeColumns(sourceId: string): void {
  const source = useEditor.getState().summary?.sources.find(({ id }) => id === sourceId);
  if (!source?.table) return;
  const answer = (columns: ColumnNames) => change((recipe) => setColumns(recipe, sourceId, columns), 'Set columns');
  ask({ fileName: source.name, table: source.table, answer });
}
