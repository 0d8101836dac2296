import { contextBridge, type IpcRendererEvent, ipcRenderer } from 'electron';
import type { AppEvent } from '../shared/api';
import { BRIDGE_KEY, type Bridge, CHANNELS } from '../shared/bridge';

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke(CHANNELS.call, method, input),
  subscribe(listener) {
    // The IPC event itself would hand the page a way to send anything.
    const forward = (_ipcEvent: IpcRendererEvent, event: AppEvent): void => listener(event);
    ipcRenderer.on(CHANNELS.event, forward);
    return () => void ipcRenderer.removeListener(CHANNELS.event, forward);
  },
  shell: {
    chooseFolder: (title) => ipcRenderer.invoke(CHANNELS.chooseFolder, title),
    chooseFile: (title, extensions) => ipcRenderer.invoke(CHANNELS.chooseFile, title, extensions),
    reveal: (path) => ipcRenderer.invoke(CHANNELS.reveal, path),
  },
};

contextBridge.exposeInMainWorld(BRIDGE_KEY, bridge);
