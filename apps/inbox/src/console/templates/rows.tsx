import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/index.js';

interface RowsProps<Item> {
  /** Such as `field`. */
  noun: string;
  items: Item[];
  blank: Item;
  onChange: (items: Item[]) => void;
  children: (item: Item, change: (changes: Partial<Item>) => void) => ReactNode;
}

/** An ordered list that can be added to, rearranged and cut down to one. */
export function Rows<Item>({ noun, items, blank, onChange, children }: RowsProps<Item>): ReactNode {
  // A row keeps its key as it moves, and with it the keyboard's focus.
  const [keys, setKeys] = useState(() => items.map((_, index) => index));
  const rearrange = (edit: <T>(list: T[]) => T[]): void => {
    setKeys(edit(keys));
    onChange(edit(items));
  };
  const move = (from: number, to: number): void =>
    rearrange((list) => list.toSpliced(from, 1).toSpliced(to, 0, ...list.slice(from, from + 1)));
  const add = (): void => {
    setKeys([...keys, Math.max(...keys) + 1]);
    onChange([...items, blank]);
  };
  return (
    <div className="editor-rows">
      {items.map((item, index) => {
        const name = `${noun} ${index + 1}`;
        return (
          <div key={keys[index]} className="editor-row" role="group" aria-label={name}>
            {children(item, (changes) => onChange(items.with(index, { ...item, ...changes })))}
            <div className="editor-row-tools">
              <IconButton
                icon={ArrowUp}
                label={`Move ${name} up`}
                compact
                disabled={index === 0}
                onClick={() => move(index, index - 1)}
              />
              <IconButton
                icon={ArrowDown}
                label={`Move ${name} down`}
                compact
                disabled={index === items.length - 1}
                onClick={() => move(index, index + 1)}
              />
              <IconButton
                icon={X}
                label={`Remove ${name}`}
                compact
                disabled={items.length === 1}
                onClick={() => rearrange((list) => list.toSpliced(index, 1))}
              />
            </div>
          </div>
        );
      })}
      <Button variant="ghost" icon={Plus} onClick={add}>
        Add {noun}
      </Button>
    </div>
  );
}
