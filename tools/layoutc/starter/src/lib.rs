//! Reads and writes @NAME@ files. Everything here comes from `schema/`.

layoutc_macros::include_format!("schema", serde);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_model_reads_back() {
        let bytes = Model::default().to_bytes().unwrap();
        assert_eq!(View::parse(&bytes).unwrap().to_model().to_bytes().unwrap(), bytes);
    }
}
