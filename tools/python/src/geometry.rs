//! The vertices, triangles and pose of a FLVER2 model, as the bytes of arrays. `flver.py` makes NumPy arrays of them.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use flver::Editor;
use flver::faces::{self, Faces};
use flver::space::Pose;
use flver::vertices::{Values, Vertices};
use flver2::{Mesh, Model};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::error::raise;

/// A model, held as the `flver` crate holds it.
#[pyclass(module = "layoutc._native")]
pub struct Geometry(Model);

/// An attribute's semantic, NumPy's name for its numbers, its lanes and its bytes.
type Column<'py> = (u32, &'static str, usize, Bound<'py, PyByteArray>);

impl Geometry {
    fn mesh(&self, index: usize) -> PyResult<&Mesh> {
        let missing = || format!("there is no mesh {index}: the model has {}", self.0.meshes.len());
        self.0.meshes.get(index).ok_or_else(|| PyIndexError::new_err(missing()))
    }

    fn decode(&self, py: Python, index: usize) -> PyResult<Vertices> {
        let mesh = self.mesh(index)?;
        py.detach(|| Vertices::of(&self.0, mesh)).map_err(raise)
    }
}

#[pymethods]
impl Geometry {
    #[new]
    fn new(py: Python, data: &[u8]) -> PyResult<Self> {
        py.detach(|| Model::parse(data)).map(Self).map_err(raise)
    }

    fn mesh_count(&self) -> usize {
        self.0.meshes.len()
    }

    fn vertices<'py>(&self, py: Python<'py>, mesh: usize) -> PyResult<Vec<Column<'py>>> {
        let column = |attribute: &flver::vertices::Attribute| {
            let (ty, bytes) = raw(&attribute.values);
            (attribute.member.semantic.0, ty, attribute.values.lanes(), PyByteArray::new(py, bytes))
        };
        Ok(self.decode(py, mesh)?.attributes.iter().map(column).collect())
    }

    fn triangles<'py>(&self, py: Python<'py>, mesh: usize, level: u32) -> PyResult<Bound<'py, PyByteArray>> {
        let Some(set) = faces::at_level(self.mesh(mesh)?, level) else { return Ok(PyByteArray::new(py, &[])) };
        let faces = Faces::of(&self.0, set).map_err(raise)?;
        Ok(PyByteArray::new(py, cast_slice(&py.detach(|| faces.triangles()))))
    }

    fn posed_positions<'py>(&self, py: Python<'py>, mesh: usize) -> PyResult<Bound<'py, PyByteArray>> {
        let mesh = self.mesh(mesh)?;
        let positions = py.detach(|| Pose::of(&self.0)?.mesh_positions(&self.0, mesh)).map_err(raise)?;
        Ok(PyByteArray::new(py, cast_slice(&positions)))
    }

    /// Each node's matrix, row by row.
    fn pose<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let rows = |transform: &_| flver::glam::Mat4::from(*transform).transpose().to_cols_array();
        let matrices: Vec<[f32; 16]> = Pose::of(&self.0).map_err(raise)?.world().iter().map(rows).collect();
        Ok(PyByteArray::new(py, cast_slice(&matrices)))
    }

    /// Takes the bytes of each attribute, in the order and the types of `vertices`.
    fn replace(
        &mut self,
        py: Python,
        mesh: usize,
        columns: Vec<Bound<PyBytes>>,
        triangles: Option<&[u8]>,
    ) -> PyResult<()> {
        let mut vertices = self.decode(py, mesh)?;
        if columns.len() != vertices.attributes.len() {
            return Err(PyValueError::new_err("each attribute needs an array"));
        }
        for (attribute, bytes) in vertices.attributes.iter_mut().zip(&columns) {
            attribute.values = like(&attribute.values, bytes.as_bytes());
        }
        let is_double_sided = faces::is_double_sided(self.mesh(mesh)?);
        let replace = || {
            let mut editor = Editor::new(&mut self.0)?;
            let Some(triangles) = triangles else { return editor.replace_vertices(mesh, &vertices) };
            editor.replace_geometry(mesh, &vertices, vec![faces::list(pod_collect_to_vec(triangles))])?;
            editor.set_double_sided(mesh, is_double_sided)
        };
        py.detach(replace).map_err(raise)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &py.detach(|| self.0.to_bytes()).map_err(raise)?))
    }
}

/// Evaluates `$body` with the constant `$N` as a number of lanes.
macro_rules! with_lanes {
    ($lanes:expr, |$N:ident| $body:expr) => {
        with_lanes!(@ $lanes, $N, $body, 1 2 3 4)
    };
    (@ $lanes:expr, $N:ident, $body:expr, $($count:literal)*) => {
        match $lanes {
            $($count => {
                const $N: usize = $count;
                $body
            })*
            _ => unreachable!("a vector has one to four lanes"),
        }
    };
}

fn raw(values: &Values) -> (&'static str, &[u8]) {
    with_lanes!(values.lanes(), |N| match values.floats::<N>() {
        Some(floats) => ("float32", cast_slice(floats)),
        None => ("uint16", cast_slice(values.integers::<N>().unwrap_or_default())),
    })
}

/// Values of the same type and lanes as `old`.
fn like(old: &Values, bytes: &[u8]) -> Values {
    fn vectors<T: Pod, const N: usize>(bytes: &[u8]) -> Vec<[T; N]> {
        pod_collect_to_vec(bytes)
    }
    with_lanes!(old.lanes(), |N| match old.floats::<N>() {
        Some(_) => vectors::<f32, N>(bytes).into(),
        None => vectors::<u16, N>(bytes).into(),
    })
}
