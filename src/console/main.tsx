import './console.css';
import { createRoot } from 'react-dom/client';
import { STYLE } from '../core/reports/html/style.ts';
import { App } from './app.tsx';
import { takeTokenFromAddress } from './client/session.ts';

// In a layer, so that console.css overrides it.
const shared = new CSSStyleSheet();
shared.replaceSync(`@layer shared {${STYLE}}`);
document.adoptedStyleSheets = [shared];

takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
