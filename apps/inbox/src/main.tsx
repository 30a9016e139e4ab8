// First, so that each feature's own styles come after these.
import './styles/base.css';
import './ui/controls.css';
import './ui/display.css';
import './ui/overlays.css';
import './shell/shell.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app.js';
import { applyTheme } from './shell/theme.js';

applyTheme();
createRoot(document.getElementById('app') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
