import type { ReactNode } from 'react';
import { Brand } from './header';

function DeadEnd({
  title,
  text,
  reason,
  children,
}: Record<'title' | 'text' | 'reason', string> & { children?: ReactNode }) {
  return (
    <main className="no-gpu" aria-busy="false">
      <Brand />
      <div role="alert">
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
      {children}
      <p className="help">{reason}</p>
      <button type="button" className="button primary" onClick={() => location.reload()}>
        Try again
      </button>
    </main>
  );
}

export function NotLoaded({ reason }: { reason: string }) {
  return (
    <DeadEnd
      title="Voxleaf could not be loaded"
      text="A part of the page did not arrive. Check the connection."
      reason={reason}
    />
  );
}

export function NoGpu({ reason }: { reason: string }) {
  return (
    <DeadEnd
      title="This browser gives Voxleaf no WebGPU"
      text="Voxleaf builds and draws its grids on your graphics card, and needs WebGPU to reach it."
      reason={reason}
    >
      <ul>
        {!isSecureContext && (
          <li>
            Open this page through <code>https://</code> or on <code>localhost</code>. Browsers offer WebGPU nowhere
            else.
          </li>
        )}
        <li>Use a current Chrome, Edge, Safari or Firefox, with hardware acceleration switched on.</li>
        <li>
          In Chrome on Linux, switch on <code>chrome://flags/#enable-unsafe-webgpu</code> and{' '}
          <code>#enable-vulkan</code>. In Firefox, set <code>dom.webgpu.enabled</code> in <code>about:config</code>.
        </li>
        <li>Update your graphics driver, and restart the browser.</li>
        <li>
          The command line makes the same files, also without a GPU: <code>voxleaf build scan.laz -o scan.nvdb</code>
        </li>
      </ul>
    </DeadEnd>
  );
}
