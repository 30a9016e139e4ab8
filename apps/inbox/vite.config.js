import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig({
  // Every URL is relative to the <base> that review-api writes, so a path prefix needs no rebuild.
  base: './',
  plugins: [react(), compression({ include: /\.(js|css)$/, threshold: 1024 })],
  build: {
    outDir: '../review-api/dist/public',
    emptyOutDir: true,
    // The content security policy allows no inlined fonts or scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // What counts is the compressed size of the first load, and a test holds that.
    chunkSizeWarningLimit: 700,
    // The bundle ships in the npm package, and its libraries' notices with it.
    license: { fileName: 'licenses.md' },
  },
});
