import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../src/dartlab/server/static",
    emptyOutDir: true,
    license: { fileName: "licenses.txt" },
    reportCompressedSize: false,
    // The chart library is one large file, loaded when the first chart is drawn.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      // Libraries change rarely, so a commit of the build usually holds only the app's own small file.
      output: {
        codeSplitting: { groups: [{ name: "libraries", test: /node_modules/, tags: ["$initial"] }] },
      },
    },
  },
  // The server refuses an Origin that differs from the Host, so the proxy keeps both.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8400", changeOrigin: false } } },
});
