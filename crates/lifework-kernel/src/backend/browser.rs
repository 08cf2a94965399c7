//! Code for a browser: a small module of its own, which shares this module's memory.
//!
//! Its function goes into this module's table, where a function pointer is an index. So a call to it never
//! passes through JavaScript. The table has to be linked with `--growable-table`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::shapes::Loop;
use super::wasm;
use crate::isa::Target;

/// A table cannot shrink, so the places of functions that were dropped are used again.
static FREE_PLACES: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn free_places() -> MutexGuard<'static, Vec<u32>> {
    FREE_PLACES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A loop that the browser has compiled, by its place in the table.
#[derive(Debug)]
pub(super) struct Function(u32);

impl Function {
    /// Generates the code, unless the browser refuses, as a page's policy may have it do.
    pub fn new(shape: &Loop, _: Target) -> Option<Self> {
        Self::install(&wasm::encode(shape)?).ok()
    }

    fn install(bytes: &[u8]) -> Result<Self, JsValue> {
        let (imports, host) = (Object::new(), Object::new());
        Reflect::set(&host, &wasm::MEMORY.into(), &wasm_bindgen::memory())?;
        Reflect::set(&imports, &wasm::HOST.into(), &host)?;
        let instance = Instance::new(&Module::new(&Uint8Array::from(bytes))?, &imports)?;
        let function = Reflect::get(&instance.exports(), &wasm::ENTRY.into())?;
        let table: Table = wasm_bindgen::function_table().unchecked_into();
        let free = free_places().pop();
        let place = free.map_or_else(|| table.grow(1), Ok)?;
        table.set(place, function.unchecked_ref())?;
        Ok(Self(place))
    }

    #[inline(always)]
    pub fn address(&self) -> *const u8 {
        std::ptr::without_provenance(self.0 as usize)
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        free_places().push(self.0);
    }
}
