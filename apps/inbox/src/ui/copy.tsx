import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.js';
import { toast } from './toasts.js';

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast('Copied');
  } catch {
    toast('The browser did not allow copying. Select the text and copy it.', { tone: 'bad' });
  }
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  return <IconButton icon={Copy} label={label} compact onClick={() => void copy(text)} />;
}

/** A command, key or link, to be copied. */
export function CodeBlock({ children, label }: { children: string; label?: string }): ReactNode {
  return (
    <div className="code-block">
      <pre>{children}</pre>
      <CopyButton text={children} label={label} />
    </div>
  );
}
