// Generated from web/ by `deno task build`. Do not edit.
// It includes Preact: MIT licence, copyright (c) 2015-present Jason Miller.

/** The digest of the sources. */
export const DIGEST: string = "1b7323194746";

/** Safe inside a script element. */
export const SCRIPT: string = "(()=>{var n=\"spritereel-workbench\",l={wide:680,narrow:820},c=640,i=class extends HTMLElement{#e=document.createElement(\"iframe\");connectedCallback(){let e=new URL(this.dataset.url);e.searchParams.set(\"theme\",a(this)?\"dark\":\"light\"),Object.assign(this.#e,{src:e.href,title:\"Workbench\",allow:\"clipboard-write\"}),this.#e.style.cssText=\"display:block;width:100%;height:0;border:0\",this.replaceChildren(this.#e),addEventListener(\"message\",this.#t)}disconnectedCallback(){removeEventListener(\"message\",this.#t)}#t=({source:e,data:t})=>{if(e!==this.#e.contentWindow||t?.spritereel!==\"ready\")return;let s=this.#e.clientWidth<c?l.narrow:l.wide;this.style.cssText=`display:block;height:${s}px;padding-bottom:12px;resize:vertical;overflow:hidden`,this.#e.style.height=\"100%\",this.previousElementSibling.style.display=\"none\"}};function a(r){let[e,t,s]=getComputedStyle(r).color.match(/[\\d.]+/g).map(Number);return e+t+s>384}customElements.get(n)||customElements.define(n,i);})();";
