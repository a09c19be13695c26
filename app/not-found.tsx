import Link from "next/link";
import { EmptyState } from "@/components/controls/empty-state";

export default function NotFound() {
  return (
    <main>
      <h1 className="sr-only">Wavegate</h1>
      <EmptyState title="There is no such page">
        <Link className="link" href="/">
          Go to the overview
        </Link>
      </EmptyState>
    </main>
  );
}
