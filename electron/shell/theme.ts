import { nativeTheme } from 'electron';
import type { Transport } from '../../shared/api';
import { typedCall } from '../../shared/client';

/** Gives the title bar, menus and dialogs the theme that the page has. */
export function followTheme(backend: Transport): void {
  const apply = (): void =>
    void typedCall(backend)('settings.get').then(
      ({ theme }) => {
        if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme;
      },
      // The page reports it.
      () => {},
    );
  backend.subscribe(({ name }) => (name === 'library.changed' || name === 'app.reset') && apply());
  apply();
}
