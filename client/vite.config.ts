import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';
import solid from 'vite-plugin-solid';

// The Host header is left alone, because the server compares it with the page's origin.
const target = `http://127.0.0.1:${process.env.WATCHBILL_PORT ?? 4700}`;

/** The server sends `name.gz` where there is one, and so need not compress each asset for each browser. */
const precompress: Plugin = {
  name: 'precompress',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const [name, file] of Object.entries(bundle)) {
        if (!/\.(js|css)$/.test(name)) continue;
        const source = gzipSync(file.type === 'chunk' ? file.code : file.source);
        this.emitFile({ type: 'asset', fileName: `${name}.gz`, source });
      }
    },
  },
};

export default defineConfig({
  plugins: [solid(), precompress],
  build: {
    target: 'es2024',
    // Older targets have light-dark() rewritten in a way that ignores a nested color-scheme.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // The shared parts are a hundred tiny modules, and a page should not wait on a request for each.
    cssCodeSplit: false,
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [{ name: 'kit', test: /lucide-solid|client\/src\/(graphql\/|ui\/(?!.*(markdown|diff)))/i }],
        },
      },
    },
  },
  server: {
    proxy: {
      '/graphql': { target, ws: true },
      '^/(runs/[^/]+/log|automations/[^/]+/file|workflow.schema.json|audit.jsonl|hooks/|sign-on/|mcp$|healthz$)':
        {
          target,
        },
    },
  },
});
