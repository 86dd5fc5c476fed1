import {
  Box,
  Boxes,
  Ellipsis,
  Eye,
  EyeOff,
  FileBox,
  type LucideIcon,
  Pencil,
  Plus,
  Table2,
  Trash2,
} from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { addStep, changeGrid, removeGrid, removeSource, renameSource } from '../../engine/changes';
import { labelOf } from '../../engine/labels';
import { createGrid, type GridRecipe, type Source } from '../../engine/recipe';
import { createStep, definitionOf, STEP_NAMES, type StepName } from '../../engine/steps/step';
import { IconButton } from '../controls/icon-button';
import { Section } from '../controls/layout';
import { Menu, MenuGroup, MenuItem } from '../controls/menu';
import { formatCompact } from '../format';
import { chooseFiles } from '../session/file-chooser';
import { change } from '../state/changes';
import {
  activeGridOf,
  chooseGrid,
  type EditorState,
  isOutOfDate,
  recipeOf,
  summaryOf,
  useEditor,
} from '../state/store';
import { changeColumns } from '../tables/asking';
import { remove } from './removal';

const COMBINATIONS = STEP_NAMES.filter((op) => definitionOf(op).group === 'combine');
/** A dropped folder can hold thousands of tiles. */
const ROWS_AT_FIRST = 12;

const gridOf = (state: EditorState, id: string) => recipeOf(state).grids.find((grid) => grid.id === id);

/** The other grid is hidden, or it would cover the result. */
function combine(gridId: string, op: StepName, other: string): void {
  change(
    (recipe) => changeGrid(addStep(recipe, gridId, createStep(op, { other })), other, { visible: false }),
    definitionOf(op).label,
  );
}

function addGrid(parts: Parameters<typeof createGrid>[0], label: string): void {
  const grid = createGrid(parts);
  change((recipe) => ({ ...recipe, grids: [...recipe.grids, grid] }), label);
  chooseGrid(grid.id);
}

function duplicate(gridId: string): void {
  const original = recipeOf().grids.find(({ id }) => id === gridId);
  if (original) addGrid({ ...original, id: crypto.randomUUID(), name: `${original.name} copy` }, 'Duplicate grid');
}

interface ItemProps {
  readonly icon: LucideIcon;
  readonly name: string;
  /** What tells it from others of its name. */
  readonly label?: string;
  readonly detail: ReactNode;
  readonly current?: boolean;
  readonly dimmed?: boolean;
  readonly menu: ReactNode;
  readonly children?: ReactNode;
  readonly onChoose?: () => void;
  readonly onRename: (name: string) => void;
  readonly onRemove: () => void;
}

function Item({ icon: Icon, name, label = name, detail, current, dimmed, menu, children, ...on }: ItemProps) {
  const { onChoose, onRename, onRemove } = on;
  const [renaming, setRenaming] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => void (current && row.current?.scrollIntoView({ block: 'nearest' })), [current]);

  function finishRenaming(typed: string) {
    setRenaming(false);
    if (typed !== name && typed.trim() !== '') onRename(typed);
  }

  return (
    <li ref={row} className="item" data-current={current} data-dimmed={dimmed}>
      {renaming ? (
        <input
          className="field text"
          aria-label="Name"
          defaultValue={name}
          autoFocus
          onFocus={(event) => event.target.select()}
          onBlur={(event) => finishRenaming(event.target.value)}
          onKeyDown={(event) => {
            event.stopPropagation();
            if (event.key === 'Escape') event.currentTarget.value = name;
            if (event.key === 'Enter' || event.key === 'Escape') event.currentTarget.blur();
          }}
        />
      ) : (
        <button
          type="button"
          className="item-main"
          title={label}
          aria-current={current}
          onClick={onChoose}
          onDoubleClick={() => setRenaming(true)}
        >
          <Icon size={14} aria-hidden />
          <span className="item-name">{label || <i>no name</i>}</span>
          <small>{detail}</small>
        </button>
      )}
      {children}
      <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${label}`} />}>
        <MenuGroup>
          {/* The closing menu takes the focus back first. */}
          <MenuItem icon={Pencil} label="Rename" onSelect={() => setTimeout(() => setRenaming(true), 50)} />
          <MenuItem icon={Trash2} label="Remove" onSelect={onRemove} />
        </MenuGroup>
        {menu}
      </Menu>
    </li>
  );
}

function VoxelCount({ id }: { id: string }) {
  const voxels = useEditor((state) => summaryOf(id, state)?.result.voxels);
  const hasFailed = useEditor((state) => state.failure?.grid === id || isOutOfDate(state, id));
  if (hasFailed) return <span className="bad">not built</span>;
  return voxels !== undefined && formatCompact(voxels);
}

function GridMenu({ id }: { id: string }) {
  const recipe = useEditor(recipeOf);
  const others = recipe.grids.filter((grid) => grid.id !== id);
  return (
    <>
      <MenuGroup>
        <MenuItem icon={Boxes} label="Duplicate" onSelect={() => duplicate(id)} />
      </MenuGroup>
      {others.length > 0 &&
        COMBINATIONS.map((op) => (
          <MenuGroup key={op} label={`${definitionOf(op).label} with`}>
            {others.map((other) => (
              <MenuItem
                key={other.id}
                icon={Box}
                label={labelOf(recipe, other.id)}
                onSelect={() => combine(id, op, other.id)}
              />
            ))}
          </MenuGroup>
        ))}
    </>
  );
}

const GridItem = memo(function GridItem({ id }: { id: string }) {
  const name = useEditor((state) => gridOf(state, id)?.name ?? '');
  const label = useEditor((state) => labelOf(recipeOf(state), id));
  const visible = useEditor((state) => gridOf(state, id)?.visible);
  const current = useEditor((state) => activeGridOf(state)?.id === id);
  const set = (settings: Partial<GridRecipe>, deed: string) =>
    change((recipe) => changeGrid(recipe, id, settings), deed);
  const toggle = visible ? 'Hide' : 'Show';
  return (
    <Item
      icon={Box}
      {...{ name, label, current }}
      dimmed={!visible}
      detail={<VoxelCount id={id} />}
      menu={<GridMenu id={id} />}
      onChoose={() => chooseGrid(id)}
      onRename={(typed) => set({ name: typed }, 'Rename grid')}
      onRemove={() => remove(label, (recipe) => removeGrid(recipe, id), 'Remove grid')}
    >
      <IconButton
        icon={visible ? Eye : EyeOff}
        label={`${toggle} ${label}`}
        onClick={() => {
          chooseGrid(activeGridOf()?.id ?? id);
          set({ visible: !visible }, `${toggle} grid`);
        }}
      />
    </Item>
  );
});

const SourceItem = memo(function SourceItem({ source: { id, name, kind } }: { source: Source }) {
  const detail = useEditor(({ summary }) => {
    const read = summary?.sources.find((source) => source.id === id);
    if (!read || read.kind === 'grids') return read?.format;
    return read.kind === 'mesh' ? `${formatCompact(read.triangles)} tris` : `${formatCompact(read.points)} pts`;
  });
  const isUsed = useEditor((state) => activeGridOf(state)?.inputs.some(({ source }) => source === id));
  const isTable = useEditor(({ summary }) => summary?.sources.some((source) => source.id === id && source.table));
  const addToActive = () => {
    const grid = activeGridOf();
    if (!grid) return;
    change((recipe) => changeGrid(recipe, grid.id, { inputs: [...grid.inputs, { source: id }] }), 'Add source');
  };
  const firstUser = () => recipeOf().grids.find(({ inputs }) => inputs.some(({ source }) => source === id));
  return (
    <Item
      icon={kind === 'sample' ? Boxes : FileBox}
      {...{ name, detail }}
      dimmed={!isUsed}
      menu={
        <MenuGroup>
          <MenuItem
            icon={Box}
            label="New grid from this"
            onSelect={() => addGrid({ name, inputs: [{ source: id }] }, 'New grid')}
          />
          <MenuItem icon={Plus} label="Add to the current grid" disabled={isUsed} onSelect={addToActive} />
          {isTable && <MenuItem icon={Table2} label="Columns…" onSelect={() => changeColumns(id)} />}
        </MenuGroup>
      }
      onChoose={() => !isUsed && chooseGrid(firstUser()?.id ?? '')}
      onRename={(typed) => change((recipe) => renameSource(recipe, id, typed), 'Rename source')}
      onRemove={() => remove(name, (recipe) => removeSource(recipe, id), 'Remove source')}
    />
  );
});

/** @param current The number of a row that must be among those listed. */
function List({ label, current = 0, children }: { label: string; current?: number; children: readonly ReactNode[] }) {
  const [rows, setRows] = useState(ROWS_AT_FIRST);
  if (current >= rows) setRows(current + 1);
  if (children.length === 0) return null;
  return (
    <>
      <h3>{label}</h3>
      <ul className="items" aria-label={label}>
        {children.slice(0, rows)}
      </ul>
      {children.length > rows && (
        <button type="button" className="link" onClick={() => setRows(rows * 10)}>
          {children.length - rows} more
        </button>
      )}
    </>
  );
}

export function Outliner() {
  const gridIds = useEditor(useShallow((state) => recipeOf(state).grids.map(({ id }) => id)));
  const sources = useEditor((state) => recipeOf(state).sources);
  const current = gridIds.indexOf(useEditor((state) => activeGridOf(state)?.id ?? ''));
  return (
    <Section title="Scene" actions={<IconButton icon={Plus} label="Add files" onClick={() => chooseFiles('add')} />}>
      {gridIds.length === 0 && <p className="empty">Drop a point cloud, mesh or grid anywhere.</p>}
      <List label="Grids" current={current}>
        {gridIds.map((id) => (
          <GridItem key={id} id={id} />
        ))}
      </List>
      <List label="Sources">
        {sources.map((source) => (
          <SourceItem key={source.id} source={source} />
        ))}
      </List>
    </Section>
  );
}
