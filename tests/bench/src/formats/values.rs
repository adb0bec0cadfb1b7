//! Reading every value of a file through its view. Runs of bytes are taken as slices.

use std::hint::black_box;

use super::{fxr, gif, midi};

/// Calls these accessors of a view.
macro_rules! read {
    ($view:expr; $($name:ident),*) => {{
        let view = $view;
        $(black_box(view.$name());)*
    }};
}

pub fn of_midi(song: midi::View<'_>) {
    read!(song; format, track_count, is_timecode, division, extension);
    for chunk in song.chunks().iter() {
        let midi::ChunkBodyView::Track(track) = chunk.body() else { continue };
        track.events().iter().for_each(|event| read!(event; delta, lead, meta_type, content, data));
    }
}

pub fn of_gif(stream: gif::View<'_>) {
    let colour = |colour: gif::ColourView<'_>| read!(colour; red, green, blue);
    let sub_block = |block: gif::SubBlockView<'_>| read!(block; data);
    read!(stream; version, width, height, has_colours, colour_resolution, is_sorted, background, aspect_ratio);
    stream.colours().into_iter().flatten().for_each(colour);
    for body in stream.blocks().iter().filter_map(|block| block.body()) {
        match body {
            gif::BlockBodyView::Image(image) => {
                read!(image; left, top, width, height, has_colours, is_interlaced, is_sorted, code_size);
                image.colours().into_iter().flatten().for_each(colour);
                image.pixels().iter().for_each(sub_block);
            }
            gif::BlockBodyView::Extension(extension) => match extension.content() {
                gif::ExtensionContentView::Control(control) => {
                    read!(control; disposal, waits_for_input, has_transparency, delay, transparent_index);
                }
                gif::ExtensionContentView::Data(blocks) => blocks.iter().for_each(sub_block),
            },
        }
    }
}

pub fn of_fxr(effect: fxr::View<'_>) {
    read!(effect; minor_version, version, effect_id);
    [effect.spawned(), effect.list_2(), effect.list_3()].into_iter().flatten().for_each(numbers);
    for condition in effect.machine().states().iter().flat_map(|state| state.conditions()) {
        read!(condition; operator, else_state);
        for operand in [condition.left(), condition.right()] {
            read!(operand; kind);
            numbers(operand.fields());
        }
    }
    node(effect.root());
}

fn numbers<T>(list: impl IntoIterator<Item = T>) {
    list.into_iter().for_each(|number| drop(black_box(number)));
}

fn node(view: fxr::NodeView<'_>) {
    read!(view; kind);
    view.actions().iter().for_each(action);
    for config in view.configs() {
        read!(config; kind);
        config.actions().iter().for_each(action);
    }
    view.children().iter().for_each(node);
}

fn action(view: fxr::ActionView<'_>) {
    read!(view; kind, unknown_02, unknown_03, unknown_04);
    [view.fields(), view.second_fields()].into_iter().for_each(numbers);
    view.field_lists().iter().for_each(|list| numbers(list.fields()));
    view.properties().iter().for_each(property);
    view.second_properties().iter().for_each(property);
}

fn property(view: fxr::PropertyView<'_>) {
    read!(view; type_word, second_type_word);
    numbers(view.fields());
    for modifier in view.modifiers() {
        read!(modifier; type_word, unknown_04);
        numbers(modifier.fields());
        for conditional in modifier.conditionals() {
            read!(conditional; type_word, second_type_word);
            numbers(conditional.fields());
        }
    }
}
