import { mount } from 'svelte';
import App from './shell/App.svelte';
import './styles/page.css';
import './styles/controls.css';

mount(App, { target: document.body });
