import { LoaderCircle } from "lucide-react";
import { t } from "../i18n";

export function Spinner() {
  return <LoaderCircle className="spinner" role="img" aria-label={t.common.working} />;
}
