import "./styles/index.css";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { loadConversations } from "./chat/conversations";
import { resume } from "./chat/runs";
import { language } from "./i18n";
import { App } from "./shell/App";
import { applyTheme } from "./shell/Preferences";

// The server is on this machine, so it answers even when the browser thinks it is offline.
const client = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: 5000 },
    mutations: { networkMode: "always" },
  },
});

document.documentElement.lang = language;
applyTheme();
loadConversations(resume).then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={client}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
