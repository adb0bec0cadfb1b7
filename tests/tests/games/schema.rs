//! Finding real files, and editing them through the interpreter.

use layoutc_interpreter::container::{Content, Walker};
use layoutc_interpreter::{Interpreter, Model, Value};
use layoutc_tests::{corpus, workspace};

/// The schema in a folder below `schema/`.
fn interpreter(folder: &str) -> Interpreter {
    Interpreter::new(layoutc_spec::load(workspace().join("schema").join(folder)).unwrap())
}

/// The name and the bytes of each real file in a folder beside the corpus.
pub fn real_files(folder: &str) -> impl Iterator<Item = (String, Vec<u8>)> + use<> {
    let paths = std::fs::read_dir(corpus().join("../formats").join(folder)).unwrap().map(|it| it.unwrap().path());
    paths.map(|path| (path.display().to_string(), std::fs::read(path).unwrap()))
}

/// Checks an edit of a file, which has this name, and gives the edited file.
type Check = fn(&Schema, &str, &[u8]) -> Vec<u8>;

/// One format, and the containers that its files come in.
pub struct Schema {
    pub interpreter: Interpreter,
    walker: Walker,
}

impl Schema {
    pub fn load(folder: &str) -> Self {
        Self {
            interpreter: interpreter(folder),
            walker: Walker::new(["dcx", "dcx-edge", "bnd3", "bnd4", folder].map(interpreter).into()),
        }
    }

    /// The file after an edit. It must write back exactly before the edit.
    pub fn edit(&self, name: &str, file: &[u8], edit: impl FnOnce(&mut Editor)) -> Vec<u8> {
        let model = self.interpreter.parse(file).expect(name);
        assert!(self.interpreter.write(&model).expect(name) == file, "{name} does not write back");
        let mut editor = Editor { interpreter: &self.interpreter, root: Value::Record(Box::new(model.root)) };
        edit(&mut editor);
        let Value::Record(root) = editor.root else { unreachable!() };
        self.interpreter.write(&Model { root: *root, departures: model.departures }).expect(name)
    }

    /// A container with other content for the member at a route.
    pub fn replace(&self, name: &str, file: &[u8], route: &[usize], content: Vec<u8>) -> Vec<u8> {
        self.walker.replace(name, file, route, content, &mut Vec::new()).expect(name)
    }

    /// The route and the bytes of each file of the format that `file` is or holds. Containers must write back exactly.
    fn members(&self, name: &str, file: &[u8]) -> Vec<(Vec<usize>, Vec<u8>)> {
        let mut found = Vec::new();
        let mut faults = Vec::new();
        self.walker.walk(name, file, |met| match met.content {
            Content::Valid(reader, bytes) if reader.format().name == self.interpreter.format().name => {
                found.push((met.trail.route(), bytes.to_vec()));
            }
            Content::Valid(container, bytes) => {
                let written = container.parse(bytes).and_then(|model| container.write(&model));
                faults.extend((written.as_deref() != Ok(bytes)).then(|| "a container does not write back".into()));
            }
            Content::Unknown(_) => {}
            Content::Refused(.., error) | Content::Failed(error) | Content::Unopened(error) => {
                faults.push(error.to_string());
            }
        });
        assert!(faults.is_empty(), "{name}: {faults:?}");
        found
    }

    /// Checks each real file of the format, and counts them. The first of each container is also put back edited.
    pub fn check_real_files(&self, check: Check) -> usize {
        let count = |(name, file): (String, Vec<u8>)| {
            let mut members = self.members(&name, &file);
            let edited =
                Vec::from_iter(members.iter().map(|(route, bytes)| check(self, &format!("{name} {route:?}"), bytes)));
            if let Some(first) = edited.into_iter().next() {
                let replaced = self.replace(&name, &file, &members[0].0, first.clone());
                members[0].1 = first;
                assert!(self.members(&name, &replaced) == members, "{name}");
            }
            members.len()
        };
        real_files(&self.interpreter.format().name).map(count).sum()
    }
}

/// A model whose values are named by paths such as `rows.0.name`. A path passes through the case of a union.
pub struct Editor<'i> {
    interpreter: &'i Interpreter,
    root: Value,
}

impl Editor<'_> {
    pub fn at(&mut self, path: &str) -> &mut Value {
        let format = self.interpreter.format();
        path.split('.').fold(&mut self.root, |value, step| {
            let value = if let Value::Case(_, inner) = value { &mut **inner } else { value };
            match value {
                Value::Record(record) => record.get_mut(format, step).expect(step),
                Value::List(items) => &mut items[step.parse::<usize>().unwrap()],
                other => panic!("{other:?} has no {step}"),
            }
        })
    }

    pub fn list(&mut self, path: &str) -> &mut Vec<Value> {
        let Value::List(items) = self.at(path) else { panic!("{path} is not a list") };
        items
    }

    pub fn set_text(&mut self, path: &str, text: &str) {
        *self.at(path) = Value::Text(text.into());
    }

    /// Adds a copy of a list's first element at its end.
    pub fn repeat_first(&mut self, path: &str) {
        self.list(path).extend_from_within(..1);
    }
}
