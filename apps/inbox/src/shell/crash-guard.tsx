import { CircleAlert } from 'lucide-react';
import { Component } from 'react';
import type { ReactNode } from 'react';
import { Button, EmptyState } from '../ui/index.js';

/** Most often a page's script is gone because the server has been upgraded, and reloading cures it. */
export class CrashGuard extends Component<{ children: ReactNode; instead?: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    if (this.props.instead) return this.props.instead;
    return (
      <EmptyState icon={CircleAlert} title="This page could not be shown">
        <p>{this.state.error.message}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </EmptyState>
    );
  }
}
