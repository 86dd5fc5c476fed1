import { ArrowDown, ArrowUp, ChevronRight, CircleAlert, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { counted } from '../../base/format';
import { addStep } from '../../engine/changes';
import { labelOf } from '../../engine/labels';
import { createStep, definitionOf, type Step, STEP_NAMES, type StepName } from '../../engine/steps/step';
import { describeEdit, type Edit } from '../../engine/plain';
import { IconButton } from '../controls/icon-button';
import { Section } from '../controls/layout';
import { Menu, MenuGroup, MenuItem } from '../controls/menu';
import { formatCompact, formatMilliseconds } from '../format';
import { changeActiveGrid } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, isOutOfDate, recipeOf, useEditor } from '../state/store';
import { type Block, blocksOf, moveBlock, removeBlock, switchBlock } from './blocks';
import { obstacleTo } from './offers';
import { StepForm } from './step-form';

const GROUPS = {
  shape: 'Shape',
  surface: 'Surface',
  primitive: 'Add a solid',
  resolution: 'Resolution',
  filter: 'Filter',
  combine: 'Combine',
  place: 'Place',
};
const EDITS_AT_FIRST = 8;
const DRAG_TYPE = 'application/x-voxleaf-step';

/** Where the table's defaults cannot know the data, a step starts from values that leave the grid recognisable. */
function startingStep(op: StepName): Step {
  const { worldBounds, lattice } = activeSummaryOf()?.result ?? {};
  if (op === 'clip') return createStep(op, { ...worldBounds });
  if (op === 'resample' && lattice) return createStep(op, { size: 2 * lattice.voxelSize[0] });
  if (definitionOf(op).group !== 'combine') return createStep(op);
  return createStep(op, { other: recipeOf().grids.find((grid) => grid !== activeGridOf())?.id });
}

function StepChoices({ onAdd }: { onAdd: (stepId: string) => void }) {
  const isAlone = useEditor((state) => recipeOf(state).grids.length < 2);
  const [grid, summary] = [useEditor(activeGridOf), useEditor((state) => state.summary)];
  const obstacle = (op: StepName) =>
    definitionOf(op).group === 'combine' && isAlone ? 'Needs a second grid' : grid && obstacleTo(op, grid, summary);

  function add(op: StepName) {
    const step = startingStep(op);
    changeActiveGrid((recipe, { id }) => addStep(recipe, id, step), definitionOf(op).label);
    onAdd(step.id);
  }

  return Object.entries(GROUPS).map(([group, label]) => (
    <MenuGroup key={group} label={label}>
      {STEP_NAMES.filter((op) => definitionOf(op).group === group).map((op) => (
        <MenuItem
          key={op}
          label={definitionOf(op).label}
          hint={obstacle(op) ?? definitionOf(op).help}
          disabled={obstacle(op) !== undefined}
          onSelect={() => add(op)}
        />
      ))}
    </MenuGroup>
  ));
}

function valuesText({ op, params, fields }: Step): string {
  const words = Object.entries(definitionOf(op).parameters).map(([key, { kind, label }]) => {
    if (kind === 'flag') return params[key] ? label.toLowerCase() : '';
    if (kind === 'grid') return labelOf(recipeOf(), String(params[key]));
    return kind === 'position' ? '' : [params[key]].flat().join(' ');
  });
  return [...words, fields && `of ${fields.join(' and ')}`].filter(Boolean).join(', ');
}

function Timing({ block }: { block: Block }) {
  const reports = useEditor((state) => activeSummaryOf(state)?.steps);
  const isOld = useEditor(isOutOfDate);
  const ids = new Set(block.map(({ id }) => id));
  const own = reports?.filter(({ stepId }) => ids.has(stepId)) ?? [];
  const last = own.at(-1);
  if (!last || isOld) return null;
  const milliseconds = own.reduce((total, report) => total + report.milliseconds, 0);
  return <small title={`Leaves ${formatCompact(last.voxels)} voxels`}>{formatMilliseconds(milliseconds)}</small>;
}

function Switch({ block, name }: { block: Block; name: string }) {
  const enabled = block.some((step) => step.enabled);
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-checked={enabled}
      aria-label={`Apply ${name}`}
      onClick={() => switchBlock(block, !enabled)}
    />
  );
}

/** The newest edits of a run. */
function Edits({ block }: { block: Block }) {
  const [rows, setRows] = useState(EDITS_AT_FIRST);
  const hidden = Math.max(block.length - rows, 0);
  return (
    <>
      {hidden > 0 && (
        <button type="button" className="link" onClick={() => setRows(rows + 50)}>
          {hidden} earlier
        </button>
      )}
      <ul>
        {block.slice(hidden).map((step, index) => (
          <li key={step.id} className="edit">
            <Switch block={[step]} name={`edit ${hidden + index + 1}`} />
            <small>{hidden + index + 1}</small>
            <span>{describeEdit(step.params.edit as Edit)}</span>
            <IconButton icon={Trash2} label={`Delete edit ${hidden + index + 1}`} onClick={() => removeBlock([step])} />
          </li>
        ))}
      </ul>
    </>
  );
}

interface BlockRowProps {
  readonly block: Block;
  readonly index: number;
  readonly isLast: boolean;
  readonly open: boolean;
  readonly onOpen: (stepId: string | null) => void;
}

function BlockRow({ block, index, isLast, open, onOpen }: BlockRowProps) {
  const [step] = block;
  const isEdits = step.op === 'edit';
  const name = isEdits ? counted(block.length, 'edit') : definitionOf(step.op).label;
  const failure = useEditor((state) => {
    const { grid, step: failed, message } = state.failure ?? {};
    return failed && grid === activeGridOf(state)?.id && block.some(({ id }) => id === failed) ? message : undefined;
  });
  return (
    <li
      className="step"
      data-failed={failure !== undefined}
      data-dimmed={!block.some(({ enabled }) => enabled)}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAG_TYPE) && event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.types.includes(DRAG_TYPE))
          moveBlock(Number(event.dataTransfer.getData(DRAG_TYPE)), index);
      }}
    >
      <div className="step-head" draggable onDragStart={(event) => event.dataTransfer.setData(DRAG_TYPE, `${index}`)}>
        <button type="button" className="item-main" aria-expanded={open} onClick={() => onOpen(open ? null : step.id)}>
          <ChevronRight size={12} aria-hidden />
          <b>{name}</b>
          <span className="item-name">{!isEdits && valuesText(step)}</span>
          <Timing block={block} />
        </button>
        <Switch block={block} name={`step ${index + 1}`} />
      </div>
      {failure && (
        <p className="hint failure">
          <CircleAlert size={14} aria-hidden />
          {failure}
        </p>
      )}
      {open && (
        <div className="step-body stack">
          {isEdits ? <Edits block={block} /> : <StepForm step={step} />}
          <div className="step-actions">
            <IconButton
              icon={ArrowUp}
              label="Move up"
              disabled={index === 0}
              onClick={() => moveBlock(index, index - 1)}
            />
            <IconButton
              icon={ArrowDown}
              label="Move down"
              disabled={isLast}
              onClick={() => moveBlock(index, index + 1)}
            />
            <IconButton icon={Trash2} label="Delete step" onClick={() => removeBlock(block)} />
          </div>
        </div>
      )}
    </li>
  );
}

function Stack({ opened, onOpen }: { opened: string | null; onOpen: BlockRowProps['onOpen'] }) {
  const blocks = blocksOf(useEditor((state) => activeGridOf(state)?.steps) ?? []);
  if (blocks.length === 0) {
    return <p className="empty">Operations, filters and edits stack up here, and survive a change of voxel size.</p>;
  }
  return (
    <ol className="steps" aria-label="Steps">
      {blocks.map((block, index) => (
        <BlockRow
          key={block[0].id}
          {...{ block, index, onOpen }}
          isLast={index === blocks.length - 1}
          open={block.some(({ id }) => id === opened)}
        />
      ))}
    </ol>
  );
}

export function StepsPanel() {
  const [opened, setOpened] = useState<string | null>(null);
  const hasGrid = useEditor((state) => activeGridOf(state) !== undefined);
  const menu = (
    <Menu side="right" trigger={<IconButton icon={Plus} label="Add step" disabled={!hasGrid} />}>
      <StepChoices onAdd={setOpened} />
    </Menu>
  );
  return (
    <Section title="Steps" actions={menu}>
      <Stack opened={opened} onOpen={setOpened} />
    </Section>
  );
}
