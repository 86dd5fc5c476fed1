import { LoaderCircle } from 'lucide-react';
import { useEffect, useState } from 'react';
import { OPENING } from '../session/opening';
import { useWorkbench } from '../session/workbench';
import { type Job, useJobs } from '../state/jobs';
import { useEditor } from '../state/store';

/** Work that ends sooner is not shown at all: even a hidden toast costs each move of a slider a layer to draw. */
const UNSEEN_MILLISECONDS = 400;

function Task({ task, fraction, cancel }: Omit<Job, 'id'>) {
  const [isSlow, setIsSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setIsSlow, UNSEEN_MILLISECONDS, true);
    return () => clearTimeout(timer);
  }, []);
  if (!isSlow) return null;
  return (
    <div className="toast task">
      <LoaderCircle size={15} className="spinner" aria-hidden />
      <p>{task}</p>
      {fraction ? <small>{Math.floor(fraction * 100)}%</small> : null}
      <button type="button" className="button" onClick={cancel}>
        Cancel
      </button>
      <progress aria-label={task} value={fraction ?? 0} />
    </div>
  );
}

/** Work under way. */
export function Activity() {
  const jobs = useJobs();
  const progress = useEditor((state) => state.progress);
  const isOpening = useEditor(({ openings }) => openings > 0);
  const { builder } = useWorkbench();
  return (
    <>
      {progress && !isOpening && <Task {...progress} cancel={() => void builder.cancel()} />}
      {jobs.map(({ id, ...job }) => (
        <Task key={id} {...job} {...(job.task === OPENING && progress)} />
      ))}
    </>
  );
}
